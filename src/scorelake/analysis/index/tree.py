"""An index file resolved against the lake: a tree of weights over particular revisions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.names import revisions_named
from scorelake.analysis.rows import Revision
from scorelake.analysis.scaling import overlay
from scorelake.errors import SettingsError, suggest
from scorelake.lake.index_files import Component, IndexDefinition, IndexFile
from scorelake.wording import listing


@dataclass(frozen=True)
class Leaf:
    """A benchmark as one index reads it. Two components that read it alike are one leaf."""

    revision: Revision
    rules: Component
    """All that the index file and the settings say about it, but its weight."""

    @property
    def benchmark(self) -> str:
        return self.revision.benchmark


@dataclass(frozen=True)
class Node:
    name: str
    weight: float
    leaf: str | None = None
    """The leaf's name, or None for a group."""
    children: tuple["Node", ...] = ()
    skips_missing: bool = False
    visibility: str | None = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def weights(self, available: Collection[str], always_skip: bool = False) -> dict[str, float]:
        """Each leaf's share of this node, given the leaves that a model has. Empty if no value."""
        if self.leaf is not None:
            return {self.leaf: 1.0} if self.leaf in available else {}
        counted = [child for child in self.children if child.weight > 0]
        branches = [(child.weight, child.weights(available, always_skip)) for child in counted]
        present = [(weight, shares) for weight, shares in branches if shares]
        if len(present) < len(branches) and not (self.skips_missing or always_skip):
            return {}
        total = sum(weight for weight, _ in present)
        merged: dict[str, float] = defaultdict(float)
        for weight, shares in present:
            for leaf, share in shares.items():
                merged[leaf] += share * weight / total
        return dict(merged)


@dataclass(frozen=True)
class Tree:
    root: Node
    leaves: dict[str, Leaf]
    """By component name: the benchmark's, or the full name where it is used twice."""
    absent: dict[str, Component] = field(default_factory=dict)
    """The components whose benchmark has no runs, which every model therefore lacks."""
    _weights: dict[tuple[frozenset[str], bool], dict[str, float]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def weights(self, available: Collection[str], always_skip: bool = False) -> dict[str, float]:
        """The root's. Thousands of models share a few sets of components."""
        key = frozenset(available), always_skip
        if key not in self._weights:
            self._weights[key] = self.root.weights(*key)
        return self._weights[key]

    def rules(self, name: str) -> Component:
        return self.leaves[name].rules if name in self.leaves else self.absent[name]

    def shared_weights(self, one: Collection[str], other: Collection[str]) -> dict[str, float]:
        """Those of a gap between two models, which is taken over the leaves that both have."""
        return self.weights({*one}.intersection(other), always_skip=True)

    @cached_property
    def categories(self) -> dict[str, str]:
        """By leaf, the top-level component that it sits in."""
        tops = reversed(self.root.children)
        return {node.leaf: top.name for top in tops for node in top.walk() if node.leaf}

    def grouped(self, leaves: Iterable[str], by_category: bool) -> dict[str, list[str]]:
        return grouped(leaves, lambda name: self.categories[name] if by_category else name)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """By name, all below the root."""
        return {node.name: node for top in self.root.children for node in top.walk()}

    def reweighted(self, weights: Mapping[str, float], where: str) -> "Tree":
        for name, weight in weights.items():
            if name not in self.nodes:
                fix = suggest(name, self.nodes, "components")
                raise SettingsError(f"has no component {name!r}.", where, fix)
            if not 0 <= weight < float("inf"):
                what = f"cannot give {name} the weight {weight:g}."
                raise SettingsError(what, where, "A weight is zero or more.")

        def changed(node: Node) -> Node:
            children = tuple(map(changed, node.children))
            if children and not any(child.weight for child in children):
                fix = "Leave at least one of them above zero."
                raise SettingsError(f"every weight in {node.name} would be zero.", where, fix)
            return replace(node, weight=weights.get(node.name, node.weight), children=children)

        return replace(self, root=changed(self.root))


def resolve_tree(evidence: Evidence, source: IndexFile) -> Tree:
    definition = source.definition
    read: dict[str, Component] = {}

    def node(component: Component, skips_missing: bool) -> Node:
        if component.benchmark is None:
            skips = component.missing == "skip" if component.missing else skips_missing
            children = tuple(
                node(_inheriting(each, component), skips) for each in component.components
            )
            return Node(component.label, component.weight, children=children, skips_missing=skips)
        rules = _rules(evidence, component, definition)
        read[rules.full_name] = rules
        visibility = component.visibility
        return Node(component.label, component.weight, rules.full_name, visibility=visibility)

    # Win rates and latent fits exist for tables with gaps, so there gaps are skipped by default.
    missing = definition.missing or ("unranked" if definition.method == "weighted_mean" else "skip")
    whole = Component(name=definition.label, components=definition.components)
    root = node(whole, missing == "skip")
    uses = Counter(rules.benchmark for rules in read.values())
    names = {
        described: str(rules.benchmark) if uses[rules.benchmark] == 1 else described
        for described, rules in read.items()
    }
    by_name = {names[described]: rules for described, rules in read.items()}
    return _over_revisions(evidence, source, _renamed(root, names), by_name)


def _over_revisions(
    evidence: Evidence, source: IndexFile, root: Node, read: Mapping[str, Component]
) -> Tree:
    """A latent scale is fitted once, so it waits for every benchmark."""
    absent = {name: each for name, each in read.items() if each.benchmark not in evidence.histories}
    if source.definition.method == "latent" or root.weights(read).keys() <= absent.keys():
        absent = {}
    leaves = {
        name: Leaf(pinned_revision(evidence, str(each.benchmark), each.version, source.place), each)
        for name, each in read.items()
        if name not in absent
    }
    return Tree(root, leaves, absent)


def _inheriting(child: Component, group: Component) -> Component:
    """What a group pins or scales holds for each of its members that does not say otherwise."""
    own = ("name", "weight", "components", "missing", "benchmark")
    inherited = {
        name: value
        for name, value in msgspec.structs.asdict(group).items()
        if name not in own and getattr(child, name) is None
    }
    return msgspec.structs.replace(child, **inherited)


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    children = tuple(_renamed(child, names) for child in node.children)
    return replace(node, leaf=node.leaf and names[node.leaf], children=children)


def _rules(evidence: Evidence, component: Component, definition: IndexDefinition) -> Component:
    settings = evidence.tables.settings
    typed = str(component.benchmark)
    benchmark = settings.benchmark_aliases().get(typed, typed)
    version = component.version or definition.benchmark_version
    return Component(
        benchmark=benchmark,
        version=version,
        metric=component.metric,
        track=component.track,
        clip=component.clip or None,
        pool=component.pool,
        **msgspec.structs.asdict(overlay(settings.benchmark(benchmark), component)),
    )


def pinned_revision(
    evidence: Evidence, benchmark: str, version: str | None, where: str
) -> Revision:
    """The newest revision, of those with this version if one is pinned."""
    history = evidence.histories.get(benchmark)
    if history is None:
        nearest = suggest(benchmark, evidence.histories, "benchmarks")
        what = f"names the benchmark {benchmark!r}, which has no runs."
        raise SettingsError(what, where, f"{nearest} Correct the name, or add its logs.")
    candidates = history if version is None else revisions_named(history, version)
    if not candidates:
        known = listing(dict.fromkeys(each.name for each in history), 12)
        what = f"pins version {version} of {benchmark}, which has no runs."
        fix = f"The lake has {known}. Pin one of these, or add logs."
        if all(each.benchmark_version is None for each in history):
            fix = (
                "Its logs state no version. If they are of this one, give their source "
                f'`set: {{benchmark_version: "{version}"}}`.'
            )
        raise SettingsError(what, where, fix)
    return max(candidates, key=evidence.standing)
