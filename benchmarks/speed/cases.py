"""The cases, in the order in which they run. Those on the large lake share its builds."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count, islice, pairwise
from pathlib import Path

from . import checkpoint_logs, lm_eval_logs, pages, peers, sliders
from .data import Data, Logs
from .measure import BenchmarkError, Run, Timing, in_turn, require_equal
from .native_logs import BENCHMARKS, N_ITEMS, model_name, run_text
from .projects import Project
from .rows import Row, faster, in_memory, within
from .spreading import build_losing_a_worker, differing_tables

EQUAL_WEIGHTS = dict.fromkeys(BENCHMARKS, 1)
N_LISTED = 20
N_ON_THE_BOARD = 3_834


@dataclass
class Bench:
    data: Data
    scratch: Path
    repeats: int
    slow_repeats: int
    large_builds: list[Run] = field(default_factory=list)

    @property
    def close_repeats(self) -> int:
        """For ratios that lie nearer to their targets than a few runs can tell."""
        return 4 * self.repeats

    def indexed_project(self, name: str, logs: Logs | None) -> Project:
        project = Project(self.scratch / name, logs)
        project.define_index(1, EQUAL_WEIGHTS)
        return project

    @cached_property
    def _large_project(self) -> Project:
        return self.indexed_project("large", self.data.native_runs(1_000))

    def build_large_lake(self) -> Run:
        self.large_builds.append(self._large_project.build_afresh())
        return self.large_builds[-1]

    def large_lake(self) -> Project:
        if not self.large_builds:
            self.build_large_lake()
        return self._large_project


def inspect(bench: Bench, n_logs: int) -> Iterator[Row]:
    logs = bench.data.short_inspect_samples(n_logs)
    project = Project(bench.scratch / f"inspect-{n_logs}", logs)
    work = f"{logs.n_attempts:,} Inspect samples, {n_logs} log{'s' if n_logs > 1 else ''}"
    summaries = partial(peers.samples_df, logs, full=False)
    [ours] = in_turn(bench.repeats, project.build_afresh)
    [theirs] = in_turn(bench.slow_repeats, summaries)
    yield faster(work, ours, "samples_df()", theirs, at_least=2)
    [theirs] = in_turn(bench.slow_repeats, partial(peers.samples_df, logs, full=True))
    yield faster(work, ours, "samples_df(full=True)", theirs, at_least=10)


def lm_eval(bench: Bench) -> Iterator[Row]:
    logs = bench.data.lm_eval_samples()
    project = Project(bench.scratch / "lm-eval", logs)
    one_log = Project(bench.scratch / "one-log", bench.data.one_small_lm_eval_log())
    ours, fixed, theirs = in_turn(
        bench.repeats, project.build_afresh, one_log.build_afresh, partial(peers.json_loads, logs)
    )
    work = f"{logs.gigabytes:.2f} GB of lm-eval samples"
    yield Row(work, ours, against="a one-log build", theirs=fixed)
    beyond = ours.beyond(fixed)
    yield within("  beyond that build", beyond, "a json.loads loop", theirs, at_most=1.25)


def items(bench: Bench) -> Iterator[Row]:
    logs = bench.data.two_large_lm_eval_logs()
    project = Project(bench.scratch / "items", logs)
    project.build()
    sides = (*map(lm_eval_logs.model_name, (0, 1)), "--benchmark", lm_eval_logs.WRITTEN_TASK)
    listing = partial(project.run, "items", *sides, "--limit", str(N_LISTED))
    listed = json.loads(listing("--format", "json").output)
    n_with_text = sum(bool(each["old_reply"] and each["new_reply"]) for each in listed)
    require_equal(n_with_text, N_LISTED, "items with both replies")
    ours, theirs = in_turn(bench.repeats, listing, partial(project.run, "compare", *sides))
    work = f"{N_LISTED} items from two {logs.gigabytes / 2:.2f} GB logs"
    yield within(work, ours, "compare", theirs, at_most=3)


def breakdown(bench: Bench) -> Iterator[Row]:
    logs = bench.data.two_mmlu_sized_logs()
    project = Project(bench.scratch / "breakdown", logs)
    project.build()
    sides = (*map(lm_eval_logs.model_name, (0, 1)), "--benchmark", lm_eval_logs.WRITTEN_TASK)
    breaking_down = partial(project.run, "breakdown", *sides)
    rows = json.loads(breaking_down("--format", "json").output)
    n_read = sum(row["n_items"] for row in rows if row["name"].startswith("question_length="))
    require_equal(n_read, logs.n_attempts // 4, "items with text")
    comparing = partial(project.run, "compare", *sides)
    ours, theirs = in_turn(bench.close_repeats, breaking_down, comparing)
    yield within(f"breakdown of {n_read:,} items", ours, "compare", theirs, at_most=5)


def trend(bench: Bench) -> Iterator[Row]:
    project = Project(bench.scratch / "trend", bench.data.checkpoints())
    project.build()
    model, n_tasks = checkpoint_logs.MODEL, len(checkpoint_logs.TASKS)
    following = partial(project.run, "trend", model)
    points = json.loads(following("--format", "json").output)
    require_equal(len(points), project.count("runs"), "points")
    first = f"{model}@{checkpoint_logs.STEPS_APART}"
    ours, theirs = in_turn(bench.repeats, following, partial(project.run, "compare", first, model))
    work = f"trend, {len(points) // n_tasks} steps of {n_tasks} benchmarks"
    yield within(work, ours, "compare", theirs, at_most=3)


def transcripts(bench: Bench) -> Iterator[Row]:
    logs = bench.data.agent_transcripts()
    [ours] = in_turn(bench.slow_repeats, Project(bench.scratch / "transcripts", logs).build_afresh)
    yield in_memory(f"a {logs.gigabytes:.2f} GB log of agent transcripts", ours, gigabytes=1)


def scaling(bench: Bench) -> Iterator[Row]:
    small = bench.indexed_project("small", bench.data.native_runs(100))
    [ours] = in_turn(bench.slow_repeats, bench.build_large_lake)
    [theirs] = in_turn(bench.repeats, small.build_afresh)
    work = f"{bench.large_lake().n_attempts:,} attempts"
    yield within(work, ours, f"{small.n_attempts:,} attempts", theirs, at_most=12)
    yield in_memory(work, ours, gigabytes=2)


def nothing_new(bench: Bench) -> Iterator[Row]:
    lake = bench.large_lake()

    def build_again() -> Run:
        run = lake.run("build")
        if not run.output.startswith("Nothing new"):
            raise BenchmarkError(f"Expected nothing new, and was told: {run.output}")
        return run

    ours, theirs = in_turn(bench.repeats, build_again, peers.import_engines)
    work = f"nothing new in {lake.count('source_files'):,} files"
    yield within(work, ours, "import duckdb, polars", theirs, at_most=3)


def queries(bench: Bench) -> Iterator[Row]:
    lake = bench.large_lake()
    bare = partial(peers.count_scores, lake.database, lake.count("scores"))
    for command in (
        ("sql", "select benchmark, avg(value) from scores group by benchmark"),
        ("compare", model_name(0), model_name(1)),
        ("index", "overall"),
    ):
        ours, theirs = in_turn(bench.close_repeats, partial(lake.run, *command), bare)
        yield within(f"{command[0]} on the large lake", ours, "DuckDB counting scores", theirs, 3)


def index(bench: Bench) -> Iterator[Row]:
    """Times a whole build whose only news is another version of the index."""
    lake = bench.large_lake()
    n_models = lake.count(f"model_scores where is_chosen and benchmark = '{BENCHMARKS[-1]}'")
    versions = count(2)

    def add_version() -> Run:
        version = next(versions)
        lake.define_index(version, EQUAL_WEIGHTS | {BENCHMARKS[0]: version})
        run = lake.build()
        ranked = f"index_scores where index_version = '{version}' and rank_low is not null"
        require_equal(lake.count(ranked), n_models, "rank intervals")
        return run

    [ours] = in_turn(bench.repeats, add_version)
    work = f"a new index over {n_models:,} models"
    yield within(work, ours, "that lake's build", Timing(bench.large_builds), at_most=0.25)


def new_log(bench: Bench) -> Iterator[Row]:
    """The target is for a new model's first run. The worst growth counts."""
    large = bench.large_lake()
    small = bench.indexed_project("hundred-runs", bench.data.native_runs(5))
    small.build()
    sizes = [large.object_bytes]
    work = f"one log into {large.count('runs'):,} runs"
    against = f"into {small.count('runs'):,} runs"
    for_large, for_small = count(5_000), count(5_000)

    def add_log(project: Project, model: int) -> Run:
        project.add_log(f"new-{model}.jsonl", run_text(model, task=0), N_ITEMS)
        return project.build()

    def add_to_large() -> Run:
        run = add_log(large, next(for_large))
        sizes.append(large.object_bytes)
        return run

    def add_to_small() -> Run:
        return add_log(small, next(for_small))

    ours, theirs = in_turn(bench.close_repeats, add_to_large, add_to_small)
    yield within(work, ours, against, theirs, at_most=1.5)
    share, added = max(((now - was) / was, now - was) for was, now in pairwise(sizes))
    work = f"  adds {added / 10**6:,.2f} MB to lake/objects"
    yield Row(work, None, f"{share:.1%}", "<= 10% more", share <= 0.1)

    def add_rerun(project: Project, nights: Iterator[int]) -> Run:
        night = next(nights)
        project.add_log(f"rerun-{night}.jsonl", run_text(0, task=19, night=night), N_ITEMS)
        return project.build()

    reruns = (partial(add_rerun, project, count(1)) for project in (large, small))
    ours, theirs = in_turn(bench.repeats, *reruns)
    reached = f"{ours.seconds / theirs.seconds:.2f}x"
    yield Row("  a rerun of a ranked model", ours, reached, against=against, theirs=theirs)


def slider(bench: Bench) -> Iterator[Row]:
    project = Project(bench.scratch / "slider")
    n_models = max(round(N_ON_THE_BOARD * bench.data.scale), 2 * N_LISTED)
    project.add_log("board.csv", sliders.board_text(n_models), n_attempts=0)
    project.define_index(1, dict.fromkeys(sliders.BENCHMARKS, 1))
    project.build()
    project.run("report", "-o", str(project.root / "report.html"))
    with sliders.opened(project.root / "report.html") as page:
        with_all = partial(sliders.drag, page, n_models, shows_all=True)
        with_few = partial(sliders.drag, page, N_LISTED, shows_all=False)
        ours, theirs = in_turn(bench.repeats, with_all, with_few)
        work = f"{sliders.N_MOVES} slider moves, {n_models:,} rows"
        yield within(work, ours, f"{N_LISTED} rows", theirs, at_most=3)

        with pages.serving(project) as address:
            page, board = page.context.browser.new_page(), f"{address}/index/overall"
            with_all = partial(pages.move_slider, page, f"{board}?ranking.rows=all", n_models)
            with_few = partial(pages.move_slider, page, board, N_LISTED)
            with_few()
            ours, theirs = in_turn(bench.repeats, with_all, with_few)
    yield within("  one move in the explorer", ours, f"{N_LISTED} rows", theirs, at_most=3)


def explorer(bench: Bench) -> Iterator[Row]:
    """Each round asks about other models and another benchmark, so nothing is remembered."""
    lake = bench.large_lake()
    if lake.run("snapshots", "--format", "csv").output.count("\n") < 3:
        lake.add_log("second.jsonl", run_text(4_999, task=0), N_ITEMS)  # the home page's news
        lake.build()
    pair = "old={old}&new={new}&benchmark={task}"
    commands = {
        "/": "diff",
        "/models/{new}": "trend {new}",
        "/benchmarks/{task}": "health {task} --hardest 8",
        "/index/overall": "index overall",
        "/index/overall?weight.{task}=3": "index overall --weight {task}=3",
        "/compare?old={old}&new={new}": "compare {old} {new}",
        f"/compare?{pair}": "compare {old} {new} --benchmark {task}",
        f"/items?{pair}": "items {old} {new} --benchmark {task} --limit 20",
    }
    numbers = count()
    with pages.serving(lake) as address:
        pages.load(f"{address}/compare?old={model_name(0)}&new={model_name(1)}&index=overall")
        for path, command in commands.items():
            loads, runs = [], []
            for number in islice(numbers, bench.repeats):
                old, new = (model_name(2 * number + side) for side in (2, 3))
                names = {"old": old, "new": new, "task": BENCHMARKS[number % len(BENCHMARKS)]}
                loads.append(pages.load(address + path.format(**names)))
                runs.append(lake.run(*command.format(**names).split()))
            yield within(path[:38], Timing(loads), command.split()[0], Timing(runs), at_most=1)


def dask(bench: Bench) -> Iterator[Row]:
    """The target is not a time, so each side runs once."""
    logs = bench.data.native_runs(100)
    local, spread = (bench.indexed_project(name, logs) for name in ("local", "spread"))
    on_cluster = partial(build_losing_a_worker, spread, bench.scratch / "cluster")
    ours, theirs = in_turn(1, on_cluster, local.build)
    differing = differing_tables(spread, local)
    reached = f"{', '.join(differing) or 'none'} differ"
    work = "Dask, one of two workers killed"
    yield Row(work, ours, reached, "same tables", not differing, "a local build", theirs)


CASES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "lm-eval": lm_eval,
    "items": items,
    "breakdown": breakdown,
    "trend": trend,
    "transcripts": transcripts,
    "scaling": scaling,
    "nothing-new": nothing_new,
    "queries": queries,
    "new-log": new_log,
    "explorer": explorer,
    "index": index,
    "slider": slider,
    "dask": dask,
    "inspect-many": partial(inspect, n_logs=100),
    "inspect-one": partial(inspect, n_logs=1),
}
