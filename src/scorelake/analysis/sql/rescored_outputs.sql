-- Outputs that were given to the same item word for word in different runs, and got different
-- headline scores. One row per pair of revisions, which may be one revision twice.
with graded as (
    select
        benchmark,
        coalesce(item_hash, item_id) as item,
        output_hash,
        revision_id,
        min(attempts.value) as lowest,
        max(attempts.value) as highest,
        min(run_id) <> max(run_id) as is_in_several_runs
    from attempts
    inner join scores using (run_id, metric)
    where is_headline and output_hash is not null and attempts.value is not null
    group by benchmark, item, output_hash, revision_id
),

within_revisions as (
    select revision_id as one_revision, revision_id as other_revision
    from graded
    where highest - lowest > 1e-6 and is_in_several_runs
),

between_revisions as (
    select one.revision_id as one_revision, other.revision_id as other_revision
    from graded as one
    inner join graded as other using (benchmark, item, output_hash)
    where one.revision_id <> other.revision_id
        and (one.lowest - other.highest > 1e-6 or other.lowest - one.highest > 1e-6)
)

select one_revision, other_revision, count(*) as n_outputs
from (from within_revisions union all from between_revisions)
group by one_revision, other_revision
