"""Items with their replies side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypedDict, cast

from scorelake.analysis.itemwise.listing import Item, Show
from scorelake.api.conditions import item_conditions
from scorelake.errors import QueryError
from scorelake.explorer.marking import Marked, marked
from scorelake.explorer.visit import Value, Visit
from scorelake.results.breakdowns import Breakdown
from scorelake.results.items import Items
from scorelake.sentences.items import lettered, lettered_options
from scorelake.wording import listing

ITEMS_ON_A_PAGE = 20
VIEWS = {1: ["failed", "all"], 2: ["changed", "lost", "gained", "failed", "all"]}


class Scope(TypedDict):
    benchmark: str | None
    old_version: str | None
    new_version: str | None
    metric: str | None


@dataclass(frozen=True, kw_only=True)
class Pair:
    """The two sides of an address, with all that narrows them."""

    old: str | None
    new: str | None
    benchmark: str | None = None
    old_version: str | None = None
    new_version: str | None = None
    metric: str | None = None
    margin: str | None = None
    where: Sequence[str] = ()

    @property
    def sides(self) -> list[str]:
        return list(filter(None, [self.old, self.new]))

    @property
    def scope(self) -> Scope:
        return Scope(
            benchmark=self.benchmark,
            old_version=self.old_version,
            new_version=self.new_version,
            metric=self.metric,
        )

    @property
    def conditions(self) -> dict[str, list[str]]:
        return item_conditions(self.where)

    def link(self, visit: Visit, path: str, **changes: Value) -> str:
        return visit.link(path, **{**vars(self), **changes})

    def items(self, visit: Visit, show: str | None, limit: int) -> Items:
        if not self.sides:
            raise QueryError("Name a model or a run, whose items to show.")
        view = cast(Show | None, show)  # `items` refuses any other
        return visit.lake.items(
            *self.sides, show=view, where=self.conditions, limit=limit, **self.scope
        )

    def breakdown(self, visit: Visit) -> Breakdown:
        if not (self.old and self.new):
            raise QueryError("It takes two sides to break a change down.")
        if self.where:
            what = f"A breakdown is of all the items, and not only of {listing(self.where)}."
            raise QueryError(what, fix="Drop `where`, or give it to `/compare` or `/items`.")
        return visit.lake.breakdown(self.old, self.new, **self.scope)


def pair_asked(visit: Visit) -> Pair:
    names = ("old", "new", "margin", *Scope.__annotations__)
    return Pair(**{name: visit.get(name) for name in names}, where=visit.all("where"))


@dataclass(frozen=True, kw_only=True)
class Card:
    place: int
    item: Item
    options: list[str]
    old_options: list[str]
    old_reply: Marked | None
    new_reply: Marked | None


@dataclass(frozen=True, kw_only=True)
class ItemList:
    template: ClassVar[str] = "items.html"
    pair: Pair
    found: Items
    views: list[str]
    cards: list[Card]
    earlier: str | None
    later: str | None
    command: str


def items_page(visit: Visit) -> ItemList:
    pair, show = pair_asked(visit), visit.get("show")
    page = visit.whole_number("page", 1)
    end = page * ITEMS_ON_A_PAGE
    found = pair.items(visit, show, end)
    start = end - ITEMS_ON_A_PAGE
    return ItemList(
        pair=pair,
        found=found,
        views=VIEWS[len(pair.sides)],
        cards=cards_of(found, start),
        earlier=f"{visit.here(page=page - 1)}#item-{start}" if start else None,
        later=f"{visit.here(page=page + 1)}#item-{end + 1}" if end < found.n_listed else None,
        command=visit.command(
            "items", *pair.sides, **pair.scope, show=show, where=pair.where, limit=end
        ),
    )


def cards_of(found: Items, start: int = 0) -> list[Card]:
    return [_card(place, item) for place, item in enumerate(found[start:], start + 1)]


def _card(place: int, item: Item) -> Card:
    old_reply, new_reply = marked(item.old_reply, item.new_reply)
    return Card(
        place=place,
        item=item,
        options=lettered_options(item),
        old_options=lettered(item.old_options or []),
        old_reply=old_reply,
        new_reply=new_reply,
    )
