-- For each item: whether the better models do better on it, and whether the leaders agree on one
-- reply that was marked wrong. Ranks keep one far weaker model from deciding a correlation.
select
    item,
    count(*) as n_models,
    round(favg(earned), 9) as solve_rate,
    if(
        min(earned) < max(earned) and min(place) < max(place), round(corr(earned, -place), 9), null
    ) as correlation,
    count(*) filter (is_top) as n_top,
    coalesce(
        list_max(map_values(histogram(reply) filter (is_top and reply > 0 and earned = 0))), 0
    )::bigint as n_top_agreeing
from answers
group by item
order by item
