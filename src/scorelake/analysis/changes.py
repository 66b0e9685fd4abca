"""One way in which two runs or revisions differ, and what shows it where no setting does."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec import Struct

from scorelake.readers.roles import Role


@dataclass(frozen=True, kw_only=True)
class ItemCounts:
    """None where the items are not known."""

    n_common: int | None = None
    n_edited: int | None = None
    n_edited_questions: int | None = None
    n_edited_keys: int | None = None
    n_removed: int | None = None
    n_added: int | None = None

    @property
    def do_items_differ(self) -> bool:
        return bool(self.n_edited or self.n_removed or self.n_added)


class PromptsDiffer(Struct, frozen=True):
    """As they were sent, under one template."""

    n_different: int
    n_compared: int


class RepliesRescored(Struct, frozen=True):
    n_replies: int
    packages: tuple["Change", ...]


class ItemsSelected(Struct, frozen=True):
    """This model did otherwise on the items that were kept than on those removed."""

    model: str


class ItemsDisagree(Struct, frozen=True):
    """Partial runs that cannot all come from one set of items."""


@dataclass(frozen=True)
class MembersChanged:
    revised: Collection[str]
    removed: Collection[str]
    added: Collection[str]


Proof = (
    ItemCounts | PromptsDiffer | RepliesRescored | ItemsSelected | ItemsDisagree | MembersChanged
)


@dataclass(frozen=True)
class Change:
    field: str
    old: str = ""
    new: str = ""
    role: Role = Role.SETUP
    setting: str | None = None
    """Where the field is a whole class, such as the scorer, the setting that changed in it."""
    proof: Proof | None = None
    component: str | None = None
    """Where an index or a group is compared, the part in which this changed."""

    @property
    def name(self) -> str:
        return self.setting or self.field
