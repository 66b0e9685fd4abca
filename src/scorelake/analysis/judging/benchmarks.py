"""Which benchmarks have people's labels. It loads no statistics."""

from scorelake.analysis.scoring.metrics import LABELS
from scorelake.lake.tables import Tables

ANY_LABELS = "select 1 from scores where scorer = $labels limit 1"
WITH_THEIR_GROUPS = """
    with recursive labelled as (
        select run_id, benchmark from scores where scorer = $labels
        union
        select groups.run_id, groups.benchmark
        from (select run_id, benchmark, unnest(members) as member from current_runs) as groups
        inner join labelled on member = labelled.run_id
    )
    select distinct benchmark from labelled
"""


def labelled_benchmarks(tables: Tables) -> set[str]:
    if not tables.column(ANY_LABELS, labels=LABELS):
        return set()
    return set(tables.column(WITH_THEIR_GROUPS, labels=LABELS))
