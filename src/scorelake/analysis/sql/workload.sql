-- For each log, how much of it must be read for the text of these runs. One that gives its attempts
-- no places, such as a table, is read whole, with the other runs in it. Of a run that was scored
-- again, the first log holds the text.
with wanted as (
    select
        unnest($run_ids::varchar[]) as run_id,
        unnest($reading_ids::varchar[]) as reading_id,
        unnest($metrics::varchar[]) as metric
),

needed as (
    select
        split_part(reading_id, '+', 1) as first_reading_id,
        count(*) as n_attempts,
        count(place) = count(*) as has_places,
        count(coalesce(output_hash, input_hash, fields)) > 0 as has_details
    from logged_attempts
    semi join wanted using (run_id, reading_id, metric)
    group by first_reading_id
),

shares as (
    select
        reading_id,
        sum(n_attempts) filter (run_id in (select run_id from wanted)) / sum(n_attempts) as share
    from logged_runs
    where reading_id in (select first_reading_id from needed)
    group by reading_id
)

select distinct on (reading_id)
    source_path,
    companions,
    not has_places as is_read_whole,
    if(has_places, n_attempts, round(n_attempts / share)::bigint) as n_attempts,
    if(has_places, share, 1.0) as share_read,
    has_details
from shares
inner join source_files using (reading_id)
inner join needed on needed.first_reading_id = shares.reading_id
order by reading_id, state
