"""Hashes of all the items of a run. Stored lakes hold them, so their recipes must never change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from scorelake.readers.memo import ItemMemo
from scorelake.schemas import Attempt, hash_text


@dataclass(frozen=True)
class SetHashes:
    n_items: int
    item_set_hash: str | None
    prompt_set_hash: str | None


_Sent = tuple[str, str | None, str | None, str | None, str | None]
_sent = attrgetter("item_id", "item_hash", "prompt_hash", "target_hash", "vote_id")
_KNOWN = ItemMemo[SetHashes]()


def set_hashes_of(attempts: Iterable[Attempt]) -> SetHashes:
    """Most models were sent the same as an earlier one, which then needs no sorting again."""
    sent = tuple(map(_sent, attempts))
    return _KNOWN.get(sent, lambda: _set_hashes(sent))


def _set_hashes(sent: Sequence[_Sent]) -> SetHashes:
    items, prompts = {}, set()
    for item_id, item_hash, prompt_hash, target_hash, vote_id in sent:
        # Each model meets other prompts in votes, which makes no revision and no partial run.
        if vote_id is None:
            items[item_id] = item_hash or f"id:{item_id}"
        if prompt_hash:
            prompts.add(f"{item_hash or item_id} {prompt_hash} {target_hash}")
    return SetHashes(len(items), _hash_of_all(items.values()), _hash_of_all(prompts))


def _hash_of_all(lines: Iterable[str]) -> str | None:
    in_order = sorted(lines)
    return hash_text("\n".join(in_order)) if in_order else None
