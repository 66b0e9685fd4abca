-- For each item: whether the better models do better on it, and whether the leaders agree on one
-- reply that was marked wrong. Ranks keep one far weaker model from deciding a correlation.
with ranked as (
    select
        *,
        avg(place) over (partition by revision_id, merit) as tied_place,
        count(*) over (partition by revision_id) as n_with_items,
        row_number() over (partition by revision_id order by place) <= $n_top as is_top
    from current_scores
    where basis = 'items' and not is_group and range_high > range_low
),

counted_runs as (
    select
        benchmark, revision_id, model, metric, tied_place, is_top,
        if(higher_is_better is false, range_high, range_low) as worst,
        if(higher_is_better is false, range_low, range_high) as best,
        unnest(run_ids) as run_id
    from ranked
    where n_with_items >= $least_models
),

answers as (
    select
        benchmark, revision_id, model, tied_place, is_top,
        coalesce(item_hash, item_id) as item,
        min(item_id) as item_id,
        min(item_hash) as item_hash,
        favg((value - worst) / (best - worst)) as earned,
        if(is_top and min(output_hash) = max(output_hash), min(output_hash), null) as reply
    from attempts
    inner join counted_runs using (run_id, metric)
    where outcome = 'scored' and value is not null
    group by benchmark, revision_id, model, tied_place, is_top, item
)

select
    benchmark,
    revision_id,
    min(item_id) as item_id,
    min(item_hash) as item_hash,
    count(*) as n_models,
    round(favg(earned), 9) as solve_rate,
    if(
        min(earned) < max(earned) and min(tied_place) < max(tied_place),
        round(corr(earned, -tied_place), 9),
        null
    ) as correlation,
    count(*) filter (is_top) as n_top,
    coalesce(
        list_max(map_values(histogram(reply) filter (reply is not null and earned = 0))), 0
    )::bigint as n_top_agreeing
from answers
group by benchmark, revision_id, item
order by benchmark, item
