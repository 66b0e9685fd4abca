-- The items of these runs that have these hashed keys.
select hash(coalesce(item_hash, item_id)) as key, min(item_id), min(item_hash)
from attempts
where run_id in (select unnest($run_ids::varchar[])) and key in (select unnest($keys::ubigint[]))
group by key
