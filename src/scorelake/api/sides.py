"""OLD and NEW as people type them: models, run ids, and logs that no lake need hold."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from scorelake.analysis.compare.best import best_of, with_best_steps
from scorelake.analysis.compare.compare import compare
from scorelake.analysis.compare.explaining import largest_changes
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.sides import (
    Scope,
    Subject,
    choose_one_pair,
    choose_one_score,
    subject_named,
)
from scorelake.analysis.compare.unparsed import call_for_rescoring
from scorelake.analysis.evidence import Evidence
from scorelake.api.asking import asking_as
from scorelake.api.leads import leads_of
from scorelake.errors import LogError, ScorelakeError
from scorelake.lake.history import AsOf
from scorelake.lake.project import Project
from scorelake.lake.store import Store
from scorelake.readers.commands import command_line, flags_for
from scorelake.results.comparisons import Comparisons, Offer, comparisons_of, with_offer
from scorelake.sentences.uncorrected import about_uncorrected

if TYPE_CHECKING:
    from scorelake.analysis.gate.checks import Rules
    from scorelake.analysis.itemwise.listing import Show
    from scorelake.analysis.itemwise.pairs import ItemPairs
    from scorelake.analysis.itemwise.texts import Texts
    from scorelake.analysis.itemwise.where import Where
    from scorelake.results.breakdowns import Breakdown
    from scorelake.results.gates import Gate
    from scorelake.results.items import Items

Side = str | os.PathLike[str]
LOG_ENDINGS = (".eval", ".json", ".jsonl", ".csv", "/")


@dataclass(frozen=True)
class Sides:
    evidence: Evidence
    old: Subject
    new: Subject
    scope: Scope
    project: Project
    as_of: AsOf = None
    loose_store: Store | None = None
    """Where logs that no lake holds were read into."""
    unread: Sequence[str] = ()
    """A sentence for each folder that holds files which could not be read."""

    @cached_property
    def texts(self) -> "Texts":
        from scorelake.analysis.itemwise.texts import Texts  # only text needs the readers

        return Texts(self.project, self.evidence.tables, self.loose_store)

    def item_pairs(self) -> "ItemPairs":
        """Of the two scores that `compare` would set side by side."""
        from scorelake.analysis.itemwise.pairs import ItemPairs

        pair = choose_one_pair(self.evidence, self.old, self.new, self.scope)
        return ItemPairs(self.evidence, self.texts, *pair)

    def items(
        self, is_one_side: bool, show: "Show | None", where: "Where | None", limit: int | None
    ) -> "Items":
        from scorelake.analysis.itemwise.listing import list_items
        from scorelake.analysis.itemwise.pairs import ItemPairs
        from scorelake.results.items import items_of

        if is_one_side:
            score = choose_one_score(self.evidence, self.new, self.scope)
            pairs = ItemPairs(self.evidence, self.texts, None, score)
        else:
            pairs = self.item_pairs()
        return items_of(list_items(pairs, show, where or {}, limit), list(self.unread))

    def breakdown(self) -> "Breakdown":
        from scorelake.analysis.breakdown.breakdown import break_down
        from scorelake.results.breakdowns import breakdown_of

        facts = break_down(self.evidence, self.item_pairs(), best_of=best_of(self.old, self.new))
        scope = replace(self.scope, benchmark=facts.new.benchmark)
        found = breakdown_of(facts, asking_as(self, self.old, self.new, scope), self.unread)
        if facts.new.is_headline:
            found.notes += about_uncorrected(self.evidence.labelled_benchmarks & {found.benchmark})
        return found

    def compare(self, chart: str | os.PathLike[str] | None) -> Comparisons:
        texts = self.texts if self.scope.where else None
        judged = compare(self.evidence, self.old, self.new, self.scope, texts)
        rows = comparisons_of(judged, self.scope.index is not None, self.unread)
        leading = [each.analysis for each in judged[: len(rows.leading)]]
        offers = self._offers_to_rescore(leading)
        rows[:] = [with_offer(row, offers.get(row.benchmark)) for row in rows]
        rows.leads = leads_of(self, leading, len(rows) > 1)
        if chart:
            from scorelake.report.charts.answers import save_comparison

            save_comparison(rows.leading, Path(chart))
        return rows

    def _offers_to_rescore(self, analyses: Sequence[Analysis]) -> dict[str, Offer]:
        """By benchmark. Of several, only the largest changes are looked into."""
        offers = {}
        for analysis in largest_changes(analyses) if len(analyses) > 1 else analyses:
            if call := call_for_rescoring(analysis, self.project, lambda: self.texts):
                benchmark = analysis.new.benchmark
                offers[benchmark] = Offer(call, self._to_rescore(benchmark, call.scorer))
        return offers

    def _to_rescore(self, benchmark: str, scorer: str) -> list[str]:
        typed = list(dict.fromkeys([self.old.typed, self.new.typed]))
        project = self.project.folder_to_name
        flags = flags_for(benchmark=benchmark, scorer=scorer, project=project)
        commands = [command_line("rescore", typed, flags)]
        if self.loose_store:  # a rescoring belongs to a run in the lake
            sides = (each.typed for each in (self.old, self.new) if each.model is None)
            logs = list(filter(os.path.exists, sides))
            commands.insert(0, command_line("build", logs, flags_for(project=project)))
        return commands

    def gate(self, rules: "Rules") -> "Gate":
        from scorelake.analysis.gate.gate import gate  # `compare` need not load these
        from scorelake.results.gates import gate_of

        texts = self.texts if self.scope.where else None
        facts = gate(self.evidence, self.old, self.new, self.scope, rules, texts)
        leads = leads_of(self, facts.failing, len(facts.checks) > 1)
        offers = self._offers_to_rescore(facts.failing)
        return replace(gate_of(self.evidence, facts, self.unread, offers), leads=leads)


@contextmanager
def open_sides(
    project: Project, as_of: AsOf, lake: Callable[[], Evidence], old: Side, new: Side, scope: Scope
) -> Iterator[Sides]:
    """`lake` is called only where a side may name something in it."""
    typed = [os.fspath(old), os.fspath(new)]
    paths = {each: Path(os.path.abspath(each)) for each in typed if _is_a_log(each, lake)}
    if not paths:
        yield sides_in_lake(project, as_of, lake(), typed[0], typed[1], scope)
        return
    from scorelake.api.loose_logs import read_loose_logs  # only these need the readers

    is_alone = all(each in paths for each in typed)
    with read_loose_logs(project, as_of, paths, is_alone) as logs:
        before, after = logs.subjects(typed[0], typed[1], scope.benchmark)
        subjects = with_best_steps(logs.evidence, before, after, scope)
        yield Sides(logs.evidence, *subjects, scope, project, as_of, logs.store, logs.unread)


def sides_in_lake(
    project: Project, as_of: AsOf, evidence: Evidence, old: str, new: str, scope: Scope
) -> Sides:
    evidence.load_models([old, new])
    before, after = subject_named(evidence, old), subject_named(evidence, new)
    return Sides(evidence, *with_best_steps(evidence, before, after, scope), scope, project, as_of)


def _is_a_log(typed: str, lake: Callable[[], Evidence]) -> bool:
    if os.path.isfile(typed):
        return True
    is_folder = os.path.isdir(typed)
    if not is_folder and not typed.lower().endswith(LOG_ENDINGS):
        return False
    try:
        subject_named(lake(), typed)  # a local model is often logged under the path of its folder
    except ScorelakeError:
        if is_folder:
            return True
        raise LogError("is not a file or a folder.", typed, "Check the path.") from None
    return False
