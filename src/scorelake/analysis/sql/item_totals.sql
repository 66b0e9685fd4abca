-- What each item earned in each run. An item without a cluster is a cluster of its own.
select
    run_id,
    metric,
    hash(item_id) as item,
    hash(coalesce(min(cluster), 'item:' || item_id)) as cluster,
    count(cluster) > 0 as is_clustered,
    coalesce(fsum(value), 0) as total,
    count(value) as n_scored,
    count(*) as n_attempts
from attempts
group by run_id, metric, item_id
