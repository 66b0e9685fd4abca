-- What each run spent. A total is null unless every attempt recorded its part.
select
    run_id,
    count(*) as n_attempts,
    if(count(cost_usd) = count(*), fsum(cost_usd), null) as cost_usd,
    if(
        count(input_tokens + output_tokens) = count(*), sum(input_tokens + output_tokens), null
    )::double as tokens,
    if(count(seconds) = count(*), fsum(seconds), null) as seconds
from attempts
inner join (select run_id, metric from scores where is_headline) using (run_id, metric)
where run_id in (select unnest($run_ids::varchar[]))
group by run_id
