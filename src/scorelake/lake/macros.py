"""Table macros for the common questions. They keep to SQL that old DuckDB clients can read."""

from msgspec import Struct

from scorelake.lake.views import IS_FRACTION, TIE_PLACES


class Macro(Struct, frozen=True):
    name: str
    parameters: str
    doc: str
    query: str

    @property
    def signature(self) -> str:
        return f"{self.name}({self.parameters})"

    @property
    def definition(self) -> str:
        return f"create or replace macro {self.signature} as table {self.query}"


MACROS = (
    Macro(
        "ranking",
        "of_benchmark",
        "The score that counts for each model on a benchmark's newest revision, the best first.",
        f"""
        select model, value, ci_low, ci_high, s.n_items, s.n_runs, is_partial, s.metric,
            s.benchmark_version, setup_id
        from model_scores as s
        inner join benchmark_revisions as r using (revision_id)
        where s.benchmark = of_benchmark and is_newest and is_chosen and is_headline
        order by round(if(higher_is_better is false, value, -value), {TIE_PLACES}), model
        """,
    ),
    Macro(
        "scorecard",
        "of_model",
        "The score that counts for a model on every revision that it was run on.",
        """
        select s.benchmark, s.benchmark_version, is_newest, s.metric, value, ci_low, ci_high,
            s.n_items, n_failed, is_partial, revision_id, step
        from model_scores as s
        inner join benchmark_revisions as r using (revision_id)
        where model = of_model and is_chosen and is_headline
        order by s.benchmark, r.position
        """,
    ),
    Macro(
        "provenance",
        "of_model",
        "Each headline score of a model, with its file, checksum, reader version and snapshot.",
        """
        select s.benchmark, s.benchmark_version, s.metric, s.value, s.run_id, f.source_path,
            f.sha256, f.companions, f.reader, f.reader_version, f.snapshot_number, f.read_at, s.step
        from scores as s
        inner join runs as r on r.run_id = s.run_id
        inner join source_files as f
            on f.reading_id = split_part(r.reading_id, '+', 1)
            and f.snapshot_number = r.snapshot_number
        where s.model = of_model and s.is_headline
        order by s.benchmark, r.recency
        """,
    ),
    Macro(
        "failed_attempts",
        "of_model",
        "A model's attempts whose outcome is other than scored, counted by run and outcome.",
        """
        select s.benchmark, s.run_id, a.outcome, count(*) as n_attempts, s.source_path
        from attempts as a
        inner join scores as s on s.run_id = a.run_id and s.metric = a.metric
        where s.model = of_model and s.is_headline and a.outcome <> 'scored'
        group by s.benchmark, s.run_id, a.outcome, s.source_path
        order by n_attempts desc, s.run_id, a.outcome
        """,
    ),
    Macro(
        "answer_shares",
        "of_benchmark",
        "Each run's shares of right, wrong and declined answers, where its log marks the declined.",
        f"""
        with items as (
            select s.model, s.run_id, s.metric, count(a.is_declined) as n_said,
                avg(coalesce(a.value, 0)) as is_right,
                avg(case when a.is_declined then 1 - coalesce(a.value, 0) else 0 end)
                    as is_declined
            from attempts as a
            inner join scores as s on s.run_id = a.run_id and s.metric = a.metric
            where s.benchmark = of_benchmark and s.is_headline and s.basis = 'items'
                and {IS_FRACTION} and s.higher_is_better
                and (a.value is not null or a.is_declined)
                and a.outcome not in ('error', 'unscored')
            group by s.model, s.run_id, s.metric, a.item_id
        )
        select model, run_id, metric, count(*) as n_items, avg(is_right) as share_right,
            avg(1 - is_right - is_declined) as share_wrong, avg(is_declined) as share_declined
        from items
        group by model, run_id, metric
        having sum(n_said) > 0
        order by share_wrong, model, run_id
        """,
    ),
)
