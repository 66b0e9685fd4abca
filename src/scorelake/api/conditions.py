"""Conditions on items, as the command line and the explorer's addresses spell them."""

from collections.abc import Iterable

from scorelake.errors import QueryError


def item_conditions(typed: Iterable[str]) -> dict[str, list[str]]:
    """Each is `FIELD=VALUE`. Together they are the `where` of `items`, `compare` and `gate`."""
    conditions: dict[str, list[str]] = {}
    for each in typed:
        name, _, value = map(str.strip, each.partition("="))
        if not (name and value):
            raise QueryError(f"The condition {each!r} is not FIELD=VALUE.")
        conditions.setdefault(name, []).append(value)
    return conditions
