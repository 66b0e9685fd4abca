"""The tables that are not stored, but read from others."""

from scorelake.schemas import contract

ATTEMPT_VIEWS = ("attempts", "item_fields")
VIEWS = {
    **dict.fromkeys(ATTEMPT_VIEWS, ("logged_attempts", "logged_runs", "runs")),
    "current_scores": ("model_scores", "scores", "benchmark_revisions"),
}
"""Each with the stored tables behind it."""
OF_RUNS_IN_ATTEMPT_VIEWS = "run_id, reading_id, benchmark, parent_group"
"""While these columns of a run stay as they are, so do its rows in those two views."""
SUBTASK = "subtask"
IS_FRACTION = "coalesce(range_low = 0 and range_high = 1, false)"
"""Of a row of `scores` or `model_scores`."""
TIE_PLACES = 12
"""Equal means can differ in their last bits, by the order in which they were summed."""

COUNTING_SCORES = f"""
    with newest as (
        select revision_id from benchmark_revisions
        qualify row_number() over (
            partition by benchmark order by is_newest desc, position desc
        ) = 1
    )
    select *, round(if(higher_is_better is false, -value, value), {TIE_PLACES}) as merit
    from model_scores semi join newest using (revision_id)
    where is_headline and is_chosen
    qualify dense_rank() over (
        partition by benchmark order by is_partial, if(is_partial, n_items, 0) desc
    ) = 1
"""
"""The rows of `model_scores` behind `current_scores`. No trial run ranks beside fuller ones."""

# Only runs are normalised, so a pool is placed on the line that its revision's runs lie on.
CURRENT_SCORES = f"""
    with counting as ({COUNTING_SCORES}),
    lines as (
        select revision_id, metric,
            if(min(value) < max(value), regr_slope(normalised, value), 0) as slope
        from scores where is_headline and normalised is not null group by all
    ),
    pools as (
        select pool_id, metric, avg(value) as mean, avg(normalised) as mean_normalised
        from (select run_ids[1] as pool_id, metric, unnest(run_ids) as run_id from counting)
        inner join scores using (run_id, metric) group by all
    )
    select model, benchmark, counting.metric, value, ci_low, ci_high,
        if(n_runs = 1, mean_normalised,
            round(mean_normalised + slope * (value - mean), {TIE_PLACES})) as normalised,
        rank() over (partition by benchmark order by merit desc) as rank,
        higher_is_better, n_items, n_runs, is_partial, is_group, parent_group,
        started_at::date as date, benchmark_version, revision_id, pool_id as run_id, step
    from counting
    left join lines using (revision_id, metric)
    inner join pools on pool_id = run_ids[1] and pools.metric = counting.metric
    order by benchmark, rank, model
"""

_ITEM_FIELDS = """
    with items as (
        select run_id, item_id, min(fields) as fields from {counting}
        where fields is not null group by all
    ),
    entries as (
        select run_id, item_id, unnest(map_entries(fields::json::map(varchar, varchar))) as entry
        from items
    ),
    members as (
        select distinct run_id, item_id, benchmark
        from {logged} inner join runs using (run_id, reading_id) where parent_group is not null
    )
    select run_id, item_id, entry.key as field, entry.value as value
    from entries inner join runs using (run_id)
    where entry.key != '{subtask}' or parent_group is null
    union all
    select run_id, item_id, '{subtask}', benchmark from members
"""


def view_query(view: str, logged_attempts: str, readings: str | None) -> str:
    """The lake also keeps the attempts of superseded runs. `readings` says which ones count."""
    if view == "current_scores":
        return CURRENT_SCORES
    joined = f" semi join {readings} using (run_id, reading_id)" if readings else ""
    counting = logged_attempts + joined
    if view == "item_fields":
        return _ITEM_FIELDS.format(counting=counting, logged=logged_attempts, subtask=SUBTASK)
    return f"select {column_list(view)} from {counting}"


def column_list(table: str) -> str:
    return ", ".join(f'"{name}"' for name in contract(table).columns)
