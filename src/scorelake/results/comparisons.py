"""What `compare` returns, and the `comparisons` table holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from msgspec import Struct

from scorelake.analysis.changes import Change, ItemCounts
from scorelake.analysis.compare.declines import Declines
from scorelake.analysis.compare.facts import Asked
from scorelake.analysis.compare.figures import Figures
from scorelake.analysis.compare.steps import commands_for, orders_of
from scorelake.analysis.compare.subtasks import Subtask, subtasks_of
from scorelake.analysis.compare.unparsed import CallForRescoring
from scorelake.analysis.compare.verdicts import Judged
from scorelake.readers import Command
from scorelake.sentences.changes import describe_change
from scorelake.sentences.compare.caveats import describe_caveat
from scorelake.sentences.compare.phrases import all_left_out, folded
from scorelake.sentences.compare.rescored import describe_call, describe_rescored
from scorelake.sentences.compare.steps import describe_steps
from scorelake.sentences.compare.summary import summarise, summarise_several
from scorelake.sentences.votes import describe_meeting

if TYPE_CHECKING:
    from scorelake.results.breakdowns import Breakdown


@dataclass(frozen=True, kw_only=True)
class Comparison(Figures):
    """A row of the `comparisons` table, whose contract documents each field."""

    summary: str
    next_step: str | None
    next_commands: list[str] | None = None
    changes: list[str]
    caveats: list[str]
    warnings: list[str]
    declines: Declines | None = field(default=None, metadata={"is_column": False})
    """Where either side declined."""
    subtasks: list[Subtask] = field(default_factory=list, metadata={"is_column": False})
    """Where one group is compared, its members."""


@dataclass(frozen=True)
class Lead:
    """What the items of one benchmark show. It is worked out on request, and never stored."""

    benchmark: str
    summary: str | None
    """What `breakdown` finds. None where the logs were not read."""
    commands: list[str]
    """They end in an `items` command."""
    breakdown: "Breakdown | None" = None
    """All that `summary` is the first finding of."""


class Offer(Struct, frozen=True):
    """To rescore both sides."""

    call: CallForRescoring
    commands: list[str]

    def before(self, step: str | None, commands: Sequence[str]) -> tuple[str, list[str]]:
        """It comes before any run, since it costs no inference."""
        return _joined(describe_call(self.call), step), [*self.commands, *commands]


class Comparisons(list[Comparison]):
    """A row for each benchmark, after that of the index if one was named."""

    leads: Sequence[Lead] = ()
    _index_row: Comparison | None = None
    _left_out: Sequence[str] = ()

    @property
    def is_of_index(self) -> bool:
        return bool(self) and self[0] is self._index_row

    @property
    def leading(self) -> list[Comparison]:
        """The rows that answer the question. An index's components only explain its row."""
        return self[:1] if self.is_of_index else self


def comparisons_of(rows: Sequence[Judged], is_index: bool, unread: Sequence[str]) -> Comparisons:
    first = comparison_of(rows[0], unread)
    if len(rows) == 1 and not is_index:
        first = replace(first, subtasks=subtasks_of(rows[0].analysis))
    asked = rows[0].analysis.asked
    if left_out := list(all_left_out("compared", asked.left_out, asked)):
        first = replace(
            first, warnings=[*left_out, *first.warnings], caveats=[*left_out, *first.caveats]
        )
    found = Comparisons([first, *map(comparison_of, rows[1:])])
    found._left_out = left_out
    found._index_row = found[0] if is_index else None
    return found


def comparison_of(judged: Judged, unread: Sequence[str] = ()) -> Comparison:
    """`unread` warns of files that were left out of a side."""
    analysis = judged.analysis
    commands = commands_for(analysis.evidence.launches, orders_of(judged.steps))
    caveats = {describe_caveat(each, analysis): each.is_warning for each in analysis.caveats}
    caveats |= dict.fromkeys(describe_meeting(analysis), False)
    warnings = [*unread, *(caveat for caveat, is_warning in caveats.items() if is_warning)]
    return Comparison(
        **vars(judged.row),
        summary=_joined(summarise(judged), describe_rescored(analysis)),
        next_step=describe_steps(judged.steps, commands),
        next_commands=lines_of(commands),
        changes=[_described(change, analysis.asked) for change in analysis.changes],
        caveats=[*warnings, *(caveat for caveat, is_warning in caveats.items() if not is_warning)],
        warnings=warnings,
        declines=analysis.declines,
    )


def _described(change: Change, asked: Asked) -> str:
    is_of_all = asked.slice and change.proof and not isinstance(change.proof, ItemCounts)
    return describe_change(change) + (" (counting all items)" if is_of_all else "")


def with_offer(row: Comparison, offer: Offer | None) -> Comparison:
    if offer is None:
        return row
    step, commands = offer.before(row.next_step, row.next_commands or ())
    return replace(row, next_step=step, next_commands=commands)


def _joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))


def lines_of(commands: Sequence[Command]) -> list[str]:
    return list(dict.fromkeys(line for command in commands for line in command.lines))


def warnings_of(rows: Comparisons) -> list[str]:
    """Each once, with its benchmarks. Those that were left out come first."""
    own = ((row.benchmark, each) for row in rows.leading for each in row.warnings)
    return [*rows._left_out, *folded(pair for pair in own if pair[1] not in rows._left_out)]


def summarise_all(rows: Sequence[Comparison]) -> str:
    if len(rows) == 1:
        return rows[0].summary
    shared = [change for change in rows[0].changes if all(change in row.changes for row in rows)]
    return summarise_several(rows, shared)
