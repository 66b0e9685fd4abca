"""Tells the model from the conditions when both changed, through runs that changed only one."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec import Struct

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.by_items import ItemComparison, OnCommonItems
from scorelake.analysis.compare.conditions import find_bridges, has_conditions_of
from scorelake.analysis.compare.facts import Caveat, Method, Terms, combine_terms
from scorelake.analysis.differences import score_difference
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ModelScore
from scorelake.stats.bridges import borrow_bridges
from scorelake.stats.effects import Effect, combine, scaled, sum_of_dependent
from scorelake.stats.linking import Link, Prediction, fit_link, predict


class Bridged(Struct, frozen=True):
    method: Method = "not_identifiable"
    terms: Terms = Terms()
    bridges: Sequence[ModelScore] = ()
    prediction: Prediction | None = None
    caveats: Sequence[Caveat] = ()


class _Bridge(Struct, frozen=True):
    """A score, with its values on the common items of each part."""

    score: ModelScore
    parts: list[OnCommonItems]

    @property
    def n_covered(self) -> int:
        return sum(int(np.isfinite(part.values).sum()) for part in self.parts)


class Bridging(Struct, frozen=True):
    evidence: Evidence
    old: ModelScore
    new: ModelScore
    changes: list[Change]
    are_items_selected: bool

    def by_items(self, parts: list[ItemComparison], common: Effect) -> Bridged:
        n_common = sum(len(part.common_items) for part in parts)
        both_ways = ((self.old, self.new), (self.new, self.old))
        found = [self._best(parts, self._own_bridges(*pair)) for pair in both_ways]
        widest = max((bridge.n_covered for bridge in found if bridge), default=0)
        used = [bridge if bridge and bridge.n_covered == widest else None for bridge in found]
        if not widest:
            return Bridged() if self.are_items_selected else self._borrowed(parts, common, n_common)
        attributions = [
            part.attribute(*(bridge.parts[at] if bridge else None for bridge in used))
            for at, part in enumerate(parts)
        ]
        terms = [Terms(**vars(each)) if each else Terms() for each in attributions]
        caveats = [Caveat("partial_bridge", n=widest)] if widest < n_common else []
        total = combine_terms(terms, [part.weight for part in parts])
        if not total.model:
            return Bridged()
        bridges = [bridge.score for bridge in used if bridge]
        return Bridged(_method(bridges), total, bridges, caveats=caveats)

    def by_totals(self) -> Bridged:
        """Here the set-up term also holds whatever the benchmark's items changed."""
        old, new = self.old, self.new
        of_old, of_new = self._on_its_revision(old, new), self._on_its_revision(new, old)
        difference, routes = partial(score_difference, self.evidence), []
        if of_old:
            routes.append((difference(of_old, new), difference(old, of_old)))
        if of_new:
            routes.append((difference(old, of_new), difference(of_new, new)))
        if not routes:
            return self._linked()
        models, setups = zip(*routes, strict=True)
        interaction = combine([setups[1], setups[0]], [1, -1]) if len(routes) == 2 else None
        terms = Terms(
            model=_midway(models),
            setup=_midway(setups),
            interaction=interaction,
            model_old=models[-1] if of_new else None,
            model_new=models[0] if of_old else None,
        )
        bridges = [bridge for bridge in (of_old, of_new) if bridge]
        return Bridged(_method(bridges), terms, bridges)

    def _on_its_revision(self, model_of: ModelScore, target: ModelScore) -> ModelScore | None:
        bridges = self._own_bridges(model_of, target)
        return next((each for each in bridges if each.revision_id == target.revision_id), None)

    def _own_bridges(self, model_of: ModelScore, conditions_like: ModelScore) -> list[ModelScore]:
        """Where items were chosen by the old run, only the old model's rerun is a fair rival."""
        if self.are_items_selected and model_of is self.new:
            return []
        found = find_bridges(self.evidence, model_of, conditions_like, self.changes)
        run_id, metric = model_of.run_ids[0], model_of.metric
        return [each for each in found if run_id not in each.run_ids or metric != each.metric]

    def _best(self, parts: list[ItemComparison], scores: list[ModelScore]) -> _Bridge | None:
        lined = [
            _Bridge(each, [part.on_common_items(each, self.evidence.parts(each)) for part in parts])
            for each in scores
            if each.has_items
        ]
        return max(lined, key=lambda bridge: bridge.n_covered, default=None)

    def _peers(self) -> list[tuple[ModelScore, ModelScore]]:
        """Other models, each under the old conditions and under the new."""
        peers: dict[str, tuple[ModelScore, ModelScore]] = {}
        for before in self.evidence.scores(self.old.benchmark):
            if before.model in (self.old.model, self.new.model, *peers):
                continue
            if has_conditions_of(self.evidence, before, self.old, self.changes):
                after = find_bridges(self.evidence, before, self.new, self.changes)
                if after:
                    peers[before.model] = (before, after[0])
        return list(peers.values())

    def _borrowed(self, parts: list[ItemComparison], common: Effect, n_common: int) -> Bridged:
        peers = self._peers()
        self.evidence.load_parts(score for pair in peers for score in pair)
        shifts = []
        for pair in peers:
            before, after = (self._best(parts, [score]) for score in pair)
            if before and after and before.n_covered == after.n_covered == n_common:
                by_part = zip(parts, before.parts, after.parts, strict=True)
                moves = (part.weight * np.mean(b.values - a.values) for part, a, b in by_part)
                shifts.append(float(sum(moves)))
        borrowed = borrow_bridges(common, shifts)
        if borrowed is None:
            return Bridged()
        terms = Terms(model=borrowed.model, setup=borrowed.setup)
        return Bridged(
            "assumed_transfer", terms, caveats=[Caveat("assumed_transfer", n=len(shifts))]
        )

    def _linked(self) -> Bridged:
        peers = self._peers()
        before, after = (np.array([pair[side].value for pair in peers]) for side in (0, 1))
        link = fit_link(before, after, self.new.scale or "identity")
        if not isinstance(link, Link) or not (prediction := predict(link, self.old.value)):
            return Bridged()
        error, coverage = link.held_out_error, link.held_out_coverage
        caveats = [Caveat("prediction", n=link.n_anchors, size=error, share=coverage)]
        if prediction.is_extrapolated:
            caveats.append(Caveat("extrapolation"))
        return Bridged(prediction=prediction, caveats=caveats)


def _method(bridges: Sequence[ModelScore]) -> Method:
    return "both_bridges" if len(bridges) == 2 else "one_bridge"


def _midway(effects: Sequence[Effect]) -> Effect:
    """The two routes share their items, so their mean is taken to be no surer than one of them."""
    return sum_of_dependent([scaled(effect, 1 / len(effects)) for effect in effects])
