-- The items of each selection of runs, with repeats pooled. Text is hashed to numbers, and an
-- unknown hash is 0. Items with equal content are told apart by the order of their ids.
with wanted as (
    select
        unnest($selections::bigint[]) as selection,
        unnest($run_ids::varchar[]) as run_id,
        unnest($metrics::varchar[]) as metric,
        unnest($prefixes::varchar[]) as prefix
),

per_run as (
    select
        selection,
        run_id,
        prefix || item_id as label,
        prefix || min(item_hash) as content,
        prefix || min(input_hash) as question,
        min(target_hash) as answer_key,
        prefix || min(cluster) as cluster,
        coalesce(fsum(value), 0) as total,
        count(value) as n_scored,
        count(*) as n_attempts
    from attempts
    inner join wanted using (run_id)
    where coalesce(attempts.metric = wanted.metric, true)
    group by selection, run_id, prefix, item_id
),

keyed as (
    select
        *,
        hash(
            coalesce(content, 'id:' || label),
            row_number() over (
                partition by selection, run_id, coalesce(content, 'id:' || label)
                order by length(label), label
            )
        ) as item
    from per_run
),

pooled as (
    select
        selection,
        item,
        min(label) as label,
        min(content) as content,
        min(question) as question,
        min(answer_key) as answer_key,
        min(cluster) as cluster,
        fsum(total) as total,
        sum(n_scored)::bigint as n_scored,
        sum(n_attempts)::bigint as n_attempts
    from keyed
    group by selection, item
)

select
    selection,
    item,
    label,
    hash(label) as id,
    if(content is null, 0, hash(content))::ubigint as content,
    if(question is null, 0, hash(question))::ubigint as question,
    if(answer_key is null, 0, hash(answer_key))::ubigint as answer_key,
    if(cluster is null, 0, hash(cluster))::ubigint as cluster,
    total,
    n_scored,
    n_attempts
from pooled
order by selection, item
