-- A table's figures outside 0..1 could be percentages, ratings or seconds.
select
    'unknown_scale' as kind,
    'warning' as severity,
    scores.source_path,
    if(count(distinct scores.benchmark) = 1, min(scores.benchmark), null) as benchmark,
    format(
        'Scores on {} run from {:g} to {:g} on no declared scale, so they are kept as written and '
        || 'not normalised. Give the source `scale: percent`, or the benchmark a `range:`.',
        if(
            count(distinct scores.benchmark) = 1,
            min(scores.benchmark),
            count(distinct scores.benchmark) || ' benchmarks'
        ),
        min(value),
        max(value)
    ) as message
from scores
inner join runs using (run_id)
where reader = 'table' and is_headline and normalised is null and value is not null
    and scores.benchmark not in (select unnest($published_indices::varchar[]))
group by scores.source_path
