-- Far below chance usually means a broken prompt or scorer. Without an interval it is only a note.
with chances as (
    select
        unnest($benchmarks_with_chance::varchar[]) as benchmark,
        unnest($chances::double[]) as chance
),

judged as (
    select
        *,
        if(higher_is_better, 1, -1) as direction,
        if(higher_is_better, range_low, range_high)
        + direction * chance * (range_high - range_low) as by_guessing,
        if(higher_is_better, ci_high, ci_low) as at_best
    from scores
    inner join chances using (benchmark)
    where is_headline and value between range_low and range_high
)

select
    if(at_best is null, 'info', null) as severity,
    source_path,
    run_id,
    model,
    benchmark,
    metric,
    value,
    by_guessing,
    {IS_FRACTION} as is_fraction
from judged
where direction * (by_guessing - coalesce(at_best, value)) > 1e-9
