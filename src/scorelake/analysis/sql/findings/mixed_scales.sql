-- Fractions beside percentages. A column in percent can hold a true 0.8 and a perplexity can be
-- anything, so only figures from tables count as large, and only across a wide gap.
with headlines as (
    select
        scores.*,
        value > 0 and value <= 1 and coalesce(range_high, 1) = 1 as is_small,
        value > 1 and value <= 100 and range_high is null and reader = 'table' as is_large
    from scores
    inner join runs using (run_id)
    where is_headline
)

select
    'mixed_scales' as kind,
    'warning' as severity,
    benchmark,
    arg_max(source_path, (value, source_path)) filter (is_large) as source_path,
    format(
        '{} has scores that look like fractions ({:g} in {}) and like percentages ({:g}). '
        || 'Write them one way, or give each source its `scale:`.',
        benchmark,
        max(value) filter (is_small),
        arg_max(source_path, (value, source_path)) filter (is_small),
        max(value) filter (is_large)
    ) as message
from headlines
group by benchmark
having
    bool_or(is_small) and bool_or(is_large)
    and (
        bool_or(is_small and range_high is not null)
        or min(value) filter (is_large) > 20 * max(value) filter (is_small)
    )
