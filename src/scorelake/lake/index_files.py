"""`indices/*.yaml`: one file defines one version of a composite index."""

from typing import Literal

import msgspec

from scorelake.errors import SettingsError
from scorelake.lake.settings import Scaling

Missing = Literal["unranked", "skip"]
Pool = Literal["minmax", "zscore", "share_of_best", "percentile"]
RULES = ("version", "metric", "track", *Scaling.__struct_fields__, "clip", "pool")
"""What a component can say about the reading of its benchmark."""


class Component(Scaling, frozen=True, kw_only=True, omit_defaults=True):
    """A benchmark, or a named group of further components."""

    name: str | None = None
    weight: float = 1.0
    components: tuple["Component", ...] = ()
    missing: Missing | None = None
    benchmark: str | None = None
    version: str | None = None
    metric: str | None = None
    track: Literal["fixed", "adaptive"] | None = None
    clip: bool | None = None
    pool: Pool | None = None
    visibility: Literal["public", "private"] | None = None

    @property
    def label(self) -> str:
        return self.name or self.benchmark or "a component"

    @property
    def full_name(self) -> str:
        """Tells apart two readings of one benchmark. Tables hold it."""
        rules = ((name, getattr(self, name)) for name in RULES)
        stated = ", ".join(f"{name}={value}" for name, value in rules if value is not None)
        return f"{self.benchmark}({stated})" if stated else str(self.benchmark)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.benchmark is None) == (not self.components):
            fix = "Give it either `benchmark: NAME`, or a `name` and a list of `components`."
            raise SettingsError(f"{self.label} is neither a benchmark nor a group.", fix=fix)
        if self.components and not self.name:
            raise SettingsError("a group of components has no name.", fix="Add `name:` to it.")
        if self.weight < 0:
            raise SettingsError(
                f"the weight of {self.label} is {self.weight:g}.",
                fix="Weights cannot be negative. Where less is better, "
                "write `higher_is_better: false`.",
            )
        _require_some_weight(self.components, self.label)


class Published(msgspec.Struct, frozen=True, omit_defaults=True):
    """The benchmark under which a publisher's own value of the index was ingested."""

    benchmark: str
    version: str | None = None
    tolerance: float = 0.05
    """In points."""


class IndexDefinition(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    version: str
    components: tuple[Component, ...]
    description: str | None = None
    method: Literal["weighted_mean", "mean_win_rate", "latent"] = "weighted_mean"
    missing: Missing | None = None
    benchmark_version: str | None = None
    """The version of every component that pins none."""
    published: Published | None = None
    anchor_benchmark: str | None = None
    """For a latent index: the benchmark whose slope is 1."""
    anchor_models: dict[str, float] = {}
    """For a latent index: two models and the values that fix its scale."""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    def __post_init__(self) -> None:
        if "@" in self.name:
            raise SettingsError(f"the name {self.name!r} holds an @.", fix="Leave the @ out.")
        if not self.components:
            raise SettingsError("has no components.", fix="Add a line such as `- benchmark: gpqa`.")
        _require_some_weight(self.components, self.name)
        values = list(self.anchor_models.values())
        if values and (len(values) != 2 or values[0] == values[1]):
            fix = "Name two models with different values, as in `{small: 100, large: 150}`."
            raise SettingsError("`anchor_models` does not fix a scale.", fix=fix)


class IndexFile(msgspec.Struct, frozen=True):
    path: str
    definition: IndexDefinition

    @property
    def place(self) -> str:
        """For an error. The default index has no file."""
        return self.path or self.definition.label


def _require_some_weight(siblings: tuple[Component, ...], parent: str) -> None:
    if siblings and not any(sibling.weight for sibling in siblings):
        fix = "Give at least one of them a weight above zero."
        raise SettingsError(f"every weight in {parent} is zero.", fix=fix)
