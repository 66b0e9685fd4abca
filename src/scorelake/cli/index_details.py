"""One model's arithmetic on an index, and the split of a new index version's changes."""

import json
from collections.abc import Sequence

from scorelake.analysis.grouping import grouped
from scorelake.cli.rows import say_how_many_more
from scorelake.cli.screen import MOST_ROWS
from scorelake.cli.terminal import heading, say, show_commands, shown, table
from scorelake.results.agreements import Agreement
from scorelake.results.indices import Arithmetic, IndexRevision
from scorelake.sentences.indices import about_new_version, about_score, beside_score
from scorelake.stats.revisions import FACTORS
from scorelake.wording import count, listing

MOST_UNSPLIT_SHOWN = 10


def show_arithmetic(found: Arithmetic) -> None:
    board, score = found.board, found.score
    is_latent = not board.is_fraction
    say(about_score(board, score))
    say()
    last = ["residual"] if is_latent else ["weight", "adds"]
    rows = [
        [
            each.component,
            f"{each.raw_value:.6g}",
            each.formula,
            shown(each.normalised),
            *(
                [shown(each.fit_residual, signed=True)]
                if is_latent
                else [f"{each.weight or 0:.2%}", f"{100 * (each.contribution or 0):.4f}"]
            ),
        ]
        for each in found.contributions
    ]
    if score.value is not None and not is_latent:
        rows.append(["index", "", "", "", "100.00%", f"{100 * score.value:.4f}"])
    table(["component", "raw x", "scaled by", "points", *last], rows, indent="  ")
    if found.groups:
        say()
        groups = [
            [
                each.name,
                f"{each.weight:.2%}",
                "missing" if each.value is None else shown(each.value),
            ]
            for each in found.groups
        ]
        table(["group", "weight", "points"], groups, indent="  ")
    for note in beside_score(board, score):
        say(note)


def show_agreement(found: Agreement, top: int | None = MOST_ROWS) -> None:
    say(found.summary)
    for note in found.notes:
        say(note)
    differing = [each for each in found.pairs if each.rank_difference]
    cells = [
        [
            each.model,
            shown(each.value, found.is_fraction),
            str(each.rank),
            shown(each.other_value, found.is_other_fraction),
            str(each.other_rank),
            f"{each.rank_difference:+d}",
        ]
        for each in differing[:top]
    ]
    if cells:
        heading("Largest disagreements, by point values")
        table(["model", found.index, "rank", found.against, "rank", "places"], cells, indent="  ")
    say_how_many_more(differing, top)
    if found.near_names:
        _show_near_names(found.near_names, top)


def _show_near_names(pairs: Sequence[tuple[str, str]], top: int | None) -> None:
    heading(
        f"{count(len(pairs), 'pair')} of names may be one model. To join them, in the settings:"
    )
    quoted = ([json.dumps(name, ensure_ascii=False) for name in pair] for pair in pairs[:top])
    show_commands(["models:", *(f"  {name}: {{aliases: [{alias}]}}" for name, alias in quoted)])
    say_how_many_more(pairs, top)


def show_revisions(rows: Sequence[IndexRevision], top: int | None, remark: str | None) -> None:
    split = [row for row in rows if row.is_split]
    if opening := " ".join(filter(None, [about_new_version(split) if split else None, remark])):
        say(opening)
    if split:
        say()
        cells = [
            [row.model, shown(row.old_value), shown(row.new_value), shown(row.change, signed=True)]
            + [shown(getattr(row, f"{name}_effect"), signed=True) for name in FACTORS]
            for row in split[:top]
        ]
        headers = ["model", "old", "new", "change", "members", "weights", "scaling", "version"]
        table(headers, cells, indent="  ")
        say_how_many_more(split, top)
    if by_note := grouped((row for row in rows if not row.is_split), lambda row: row.note):
        heading(f"Cannot be split: {count(len(rows) - len(split), 'model')}")
        for note, alike in list(by_note.items())[:MOST_UNSPLIT_SHOWN]:
            say(f"{listing(row.model for row in alike)}: {note}", first="  - ")
