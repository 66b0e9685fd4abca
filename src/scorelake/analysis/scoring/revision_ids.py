"""Names revisions. An id that was published stays with the runs that it was published for.

Pins, frozen scales and withdrawals hang on these ids, while what is known of a revision grows with
every run. So the lake remembers which ids each run has had, and only a new revision gets a new one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorelake.lake.draft import Draft
from scorelake.schemas import fingerprint

TABLE = "revision_holders"


@dataclass(frozen=True)
class Holding:
    holder: str
    revision_id: str
    since: int


class Claim(NamedTuple):
    content_id: str
    """A hash of what is known of the revision. It is the id of one that has had no other."""
    run_ranks: Mapping[str, tuple[object, ...]]
    """By run id. Of the runs that held an id, it follows the one that ranks first."""


class Naming(NamedTuple):
    revision_id: str
    former_ids: list[str]


class RevisionIds:
    def __init__(self, draft: Draft) -> None:
        self._snapshot_number = draft.number
        self._withdrawn = {each.revision for each in draft.settings.withdrawn}
        self._held: dict[str, dict[str, int]] = defaultdict(dict)
        self._named: dict[str, str] = {}
        """By holder, the id that this build gave it last."""
        self.retired: set[str] = set()
        """Withdrawn ids, which no revision that remains may take over."""
        others = draft.taken_over("benchmark_revisions")
        self.out_of_sight = {*others["revision_id"], *others["former_ids"].explode().drop_nulls()}
        """The ids of benchmarks that are not derived again."""
        is_recorded = draft.parent is None or TABLE in draft.parent.contents.tables
        holdings = draft.published.fetch(Holding, TABLE) if is_recorded else _from_snapshots(draft)
        for each in holdings:
            self._held[each.holder][each.revision_id] = each.since

    def rows(self) -> Iterator[Holding]:
        for holder in self._held.keys() | self._named.keys():
            ids, latest = dict(self._held.get(holder, {})), self.latest(holder)
            # A run stays on record with a withdrawn revision, wherever it would be placed now.
            if self._named.get(holder, latest) != latest and latest not in self.retired:
                later = (since + 1 for since in ids.values())
                ids[self._named[holder]] = max([self._snapshot_number, *later])
            yield from (Holding(holder, revision_id, since) for revision_id, since in ids.items())

    def latest(self, holder: str) -> str | None:
        ids = self._held.get(holder)
        return max(ids, key=ids.__getitem__) if ids else None

    def runs_that_held(self, revision_id: str, among: Collection[str]) -> list[str]:
        """Those that still do, or where none does, those that once did."""
        once = [run_id for run_id in among if revision_id in self._held.get(run_id, ())]
        return [run_id for run_id in once if self.latest(run_id) == revision_id] or once

    def name(self, claims: Sequence[Claim], taken: set[str]) -> list[Naming]:
        """One benchmark's revisions. `taken` holds the ids of the others, and gains these."""
        inherited = self._inherited(claims, taken)
        taken.update(*inherited)
        namings = []
        for claim, ids in zip(claims, inherited, strict=True):
            revision_id, *former_ids = ids or [self._new_id(claim, taken)]
            taken.add(revision_id)
            self._named |= dict.fromkeys((*claim.run_ranks, claim.content_id), revision_id)
            namings.append(Naming(revision_id, former_ids))
        return namings

    def _inherited(self, claims: Sequence[Claim], taken: set[str]) -> list[list[str]]:
        """Revisions that prove to be one keep the older id, unless that one is withdrawn."""
        bids = defaultdict(list)
        for at, claim in enumerate(claims):
            for run_id, rank in claim.run_ranks.items():
                for revision_id, since in self._held.get(run_id, {}).items():
                    is_former = revision_id != self.latest(run_id)
                    bids[revision_id].append((is_former, rank, since, at))
        won = defaultdict(list)
        for revision_id in bids.keys() - taken:
            is_former, rank, since, at = min(bids[revision_id])
            precedence = revision_id in self._withdrawn, is_former, since, rank
            won[at].append((precedence, revision_id))
        return [[revision_id for _, revision_id in sorted(won[at])] for at in range(len(claims))]

    def _new_id(self, claim: Claim, taken: set[str]) -> str:
        """Where a file was overwritten, none of a revision's runs is left to pass its id on."""
        revision_id = self.latest(claim.content_id) or claim.content_id
        while revision_id in taken:
            revision_id = fingerprint(revision_id, next(iter(claim.run_ranks)))
        return revision_id


def _from_snapshots(draft: Draft) -> Iterator[Holding]:
    """A lake from before ids were recorded has them in the `runs` of its snapshots."""
    latest: dict[str, str] = {}
    for number, source in draft.earlier_versions("runs"):
        found = draft.published.execute(f"select run_id, revision_id from ({source})").fetchall()
        for run_id, revision_id in found:
            if revision_id and latest.get(run_id) != revision_id:
                latest[run_id] = revision_id
                yield Holding(run_id, revision_id, number)
