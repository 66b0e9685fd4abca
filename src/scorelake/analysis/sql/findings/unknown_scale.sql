-- A table's figures outside 0..1 could be percentages, ratings or seconds. If they are percentages,
-- a benchmark beside them on which every model scores under 1% has been read as fractions.
with headlines as (
    select scores.*
    from scores
    inner join runs using (run_id)
    where reader = 'table' and is_headline and value is not null
        and scores.benchmark not in (select unnest($published_indices::varchar[]))
        and scores.benchmark not in (select unnest($quantities::varchar[]))
),

unscaled as (
    select
        source_path,
        if(count(distinct benchmark) = 1, min(benchmark), null) as only_benchmark,
        count(distinct benchmark) as n_benchmarks,
        min(value) as lowest,
        max(value) as highest,
        bool_or(value > 1 and value <= 100) as could_be_percent
    from headlines
    -- Ratings, as on a board that says which way is up, are no percentages.
    where normalised is null and (higher_is_better is null or value <= 100)
    group by source_path
),

fractions as (
    select source_path, list(distinct benchmark order by benchmark) as names
    from headlines
    where {IS_FRACTION} and value > 0 and basis not in ('items', 'counts')
        and benchmark not in (select unnest($benchmarks_with_range::varchar[]))
    group by source_path
)

select
    source_path,
    only_benchmark as benchmark,
    n_benchmarks,
    lowest,
    highest,
    if(could_be_percent, names, null) as read_as_fractions
from unscaled
left join fractions using (source_path)
