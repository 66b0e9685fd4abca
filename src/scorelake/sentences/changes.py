"""A change to a model, a set-up or a benchmark in words, as `drift` and `compare` both give it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

from scorelake.analysis.changes import (
    Change,
    ItemCounts,
    ItemsDisagree,
    ItemsSelected,
    MembersChanged,
    PromptsDiffer,
    Proof,
    RepliesRescored,
)
from scorelake.wording import count, listing, shorten

LONGEST_WHOLE = 40
MOST_EDITS = 3
MOST_TOKENS = 2000
"""Matching takes quadratic time, so longer passages count as one edit."""
LEAST_BETWEEN_EDITS = 8
TOKENS = re.compile(r"\w+|\W")
WORD_BREAK = re.compile(r'[\s"]')
WITHIN_AN_ARGUMENT = re.compile(r'\b(\w+)(?:=|": )"[^"]*$')


def describe_change(change: Change) -> str:
    """Such as `shots: 0 -> 5`."""
    place = f" of {change.component}" if change.component else ""
    return f"{change.name}{place}: {how_it_changed(change)}"


def how_it_changed(change: Change) -> str:
    return _describe_proof(change.proof) if change.proof else short_diff(change.old, change.new)


def identical_replies(n_replies: int) -> str:
    return count(n_replies, "identical reply", "identical replies")


def _describe_proof(proof: Proof) -> str:
    match proof:
        case PromptsDiffer(n_different, n_compared):
            share = "all" if n_different == n_compared else f"{n_different:,} of"
            return f"{share} {n_compared:,} prompts that were sent differ, under the same template"
        case RepliesRescored(n_replies, packages):
            versions = listing(f"{each.name} {each.old} -> {each.new}" for each in packages)
            cause = f", with {versions}" if packages else ""
            return f"{identical_replies(n_replies)} scored otherwise{cause}"
        case ItemsSelected(model):
            return f"{model} did otherwise on those that were kept than on those removed"
        case ItemsDisagree():
            return "the partial runs cannot all come from one set of items"
        case MembersChanged():
            members = vars(proof).items()
            return "; ".join(f"{verb} {listing(sorted(own), 3)}" for verb, own in members if own)
        case ItemCounts():
            return _describe_items(proof)


def _describe_items(items: ItemCounts) -> str:
    edits = [(items.n_edited_questions, "question"), (items.n_edited_keys, "answer key")]
    kinds = ", ".join(count(n, noun) for n, noun in edits if n)
    counts = [
        (items.n_common, "common"),
        (items.n_edited, f"edited ({kinds})" if kinds else "edited"),
        (items.n_removed, "removed"),
        (items.n_added, "added"),
        (getattr(items, "n_renumbered", None), "of the common renumbered"),
    ]
    return ", ".join(f"{n:,} {words}" for n, words in counts if n or words == "common" and n == 0)


@lru_cache(maxsize=256)
def short_diff(old: str, new: str) -> str:
    """Short values whole, and of longer ones only the passages that differ."""
    from scorelake.readers.flattening import HASH

    if HASH.fullmatch(old) and HASH.fullmatch(new):
        return "another value, of which only a hash is kept"
    if max(len(old), len(new)) <= LONGEST_WHOLE and old == old.strip() and new == new.strip():
        return f"{old} -> {new}"
    edits = list(dict.fromkeys(_edits(TOKENS.findall(old), TOKENS.findall(new))))
    more = [count(len(edits) - MOST_EDITS, "more edit")] if len(edits) > MOST_EDITS else []
    return ", ".join([*edits[:MOST_EDITS], *more])


def _edits(old: list[str], new: list[str]) -> Iterator[str]:
    for was, now in _differing_passages(old, new):
        removed, added = "".join(old[was]), "".join(new[now])
        if not (removed and added) and (removed + added).strip():
            yield f'{"added" if added else "removed"} "{shorten(removed + added, 60)}"'
            continue
        # The rest of the word shows where it is, and a changed space at all.
        before, after = "".join(old[: was.start])[-200:], "".join(old[was.stop :])
        start, end = WORD_BREAK.split(before[-20:])[-1], WORD_BREAK.split(after[:20])[0]
        passages = (shorten(f"{start}{each}{end}", LONGEST_WHOLE) for each in (removed, added))
        argument = WITHIN_AN_ARGUMENT.search(before)
        label = f"{argument[1]} " if argument else ""
        yield label + " -> ".join(f'"{passage}"' for passage in passages)


def _differing_passages(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    start = len(commonprefix([old, new]))
    n_after = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    was, now = old[start : len(old) - n_after], new[start : len(new) - n_after]
    shared = []
    if len(was) + len(now) <= MOST_TOKENS:
        blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
        shared = [tuple(block) for block in blocks if block.size >= LEAST_BETWEEN_EDITS]
    i = j = 0
    for next_i, next_j, size in [*shared, (len(was), len(now), 0)]:
        if (i, j) != (next_i, next_j):
            yield slice(start + i, start + next_i), slice(start + j, start + next_j)
        i, j = next_i + size, next_j + size
