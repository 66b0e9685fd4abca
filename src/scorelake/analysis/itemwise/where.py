"""`--where FIELD=VALUE`: the fields that items have, and the items that have these values."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from scorelake.analysis.itemwise.pairs import ItemPairs, Replies
from scorelake.analysis.itemwise.score_items import Fields
from scorelake.errors import QueryError, suggest
from scorelake.readers.item_fields import LONGEST_VALUE
from scorelake.stats.arrays import Flags

Where = Mapping[str, str | Sequence[str]]
"""An item must meet every field, and for each any one of the values."""

TARGET = "target"
QUESTION_LENGTH = "question_length"
OF_TEXT = [TARGET, QUESTION_LENGTH]
QUARTERS = ("shortest", "short", "long", "longest")
MOST_KEYS = 12


def fields_with_text(pairs: ItemPairs) -> list[Fields]:
    """For every row, also those that only the logs can give: the key, and the question's length."""
    replies = pairs.replies(np.arange(len(pairs)))
    from_text = {
        TARGET: _if_few(list(map(_key_of, replies))),
        QUESTION_LENGTH: _quarters([each.asked.question for each in replies]),
    }
    return [
        {name: value for name, values in from_text.items() if (value := values[row])} | {**stored}
        for row, stored in enumerate(pairs.fields)
    ]


def _key_of(replies: Replies) -> str | None:
    """None where it differs between an item's attempts, as when each had its options shuffled."""
    keys = {each.text.target for each in replies.new or replies.old if each.text} - {None}
    return None if len(keys) > 1 else (replies.asked.target or "").strip() or None


def _if_few(keys: list[str | None]) -> list[str | None]:
    distinct = set(filter(None, keys))
    is_short = all(len(key) <= LONGEST_VALUE and "\n" not in key for key in distinct)
    are_few = is_short and len(distinct) <= min(MOST_KEYS, len(keys) / 2)
    return keys if are_few else [None] * len(keys)


def _quarters(questions: list[str | None]) -> list[str | None]:
    lengths = [len(question) for question in questions if question]
    if not lengths:
        return [None] * len(questions)
    quarters = iter(np.searchsorted(np.quantile(lengths, [0.25, 0.5, 0.75]), lengths).tolist())
    return [QUARTERS[next(quarters)] if question else None for question in questions]


def rows_where(pairs: ItemPairs, where: Where) -> Flags:
    fields = fields_for(pairs, where)
    return meeting(fields, known_values(fields, where))


def fields_for(pairs: ItemPairs, where: Where) -> list[Fields]:
    """The logs are read only for a field that nothing else can give."""
    of_text = [name for name in where.keys() - pairs.field_names if _as_known(name, OF_TEXT)]
    if not of_text:
        return pairs.fields
    fields = fields_with_text(pairs)
    pairs.texts.require_all(min(of_text))
    return fields


def known_values(fields: Sequence[Fields], where: Where) -> dict[str, list[str]]:
    """The conditions as the items spell them. One that no item has is an error."""
    names = sorted({name for each in fields for name in each})
    wanted: dict[str, list[str]] = {}
    for typed, values in where.items():
        name = _as_known(typed, names)
        if name is None:
            raise _no_such_field(typed, names)
        known = {each[name] for each in fields if name in each}
        wanted[name] = list(dict.fromkeys([*wanted.get(name, ()), *spelt(name, values, known)]))
    return wanted


def _no_such_field(typed: str, names: list[str]) -> QueryError:
    what = f"The items have no field {typed!r}."
    others = [*names, *(each for each in OF_TEXT if each != typed.casefold())]
    fix = suggest(typed, others, "fields")
    if typed.casefold() == TARGET:
        return QueryError(f"{what} It needs at most {MOST_KEYS} short keys, which recur.", fix=fix)
    return QueryError(what, fix=fix)


def meeting(fields: Sequence[Fields], wanted: Mapping[str, Sequence[str]]) -> Flags:
    meets = (all(each.get(name) in wanted[name] for name in wanted) for each in fields)
    return np.fromiter(meets, np.bool_)


def spelt(name: str, typed: str | Sequence[str], values: set[str]) -> Iterator[str]:
    """Each typed value as it stands among those that the items have."""
    known = sorted(values)
    for each in map(str, typed if isinstance(typed, list | tuple | set) else [typed]):
        if (value := _as_known(each, known)) is None:
            fix = suggest(each, known, "values") if known else None
            raise QueryError(f"No item has {name}={each}.", fix=fix)
        yield value


def _as_known(typed: str, known: list[str]) -> str | None:
    """Letter case counts only where it tells two apart."""
    if typed in known:
        return typed
    alike = [each for each in known if each.casefold() == typed.strip().casefold()]
    return alike[0] if len(alike) == 1 else None
