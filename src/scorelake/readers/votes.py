"""Votes as runs: one for each model, with an attempt for each vote that it took part in.

Ratings are left to scoring, since they rest on every file's votes and on the aliases.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scorelake.schemas import Attempt, LoggedMetric, LoggedRun, Metadata, fingerprint, hash_text

RATING, WIN_RATE = "rating", "win_rate"
VOTES_SCORER = "pairwise votes"
"""Begins the scorer of both metrics."""


class Vote(NamedTuple):
    vote_id: str
    """The same in every file that holds this vote, which then counts once."""
    first: str
    second: str
    value: float
    """1 where the first won, and 0.5 for a tie. A judge may also give the chance of a win."""
    item: str
    """What the two replied to."""
    prompt: str
    """Items that share it, such as the turns of a conversation, are not independent."""
    is_order_known: bool = True


def is_of_votes(metric: LoggedMetric) -> bool:
    return (metric.scorer or "").startswith(VOTES_SCORER) and metric.metric in (RATING, WIN_RATE)


def runs_of_votes(
    votes: Iterable[Vote], benchmark: str, metadata: Metadata, judge: str | None = None
) -> Iterator[LoggedRun]:
    scorer = f"{VOTES_SCORER} by {judge}" if judge else VOTES_SCORER
    metrics = [
        LoggedMetric(metric=RATING, higher_is_better=True, scorer=scorer, is_headline=True),
        LoggedMetric(metric=WIN_RATE, range_low=0.0, range_high=1.0, scorer=scorer),
    ]
    attempts = defaultdict(list)
    n_votes: Counter[tuple[str, str]] = Counter()
    for vote in votes:
        sides = (vote.first, vote.value, True), (vote.second, 1 - vote.value, False)
        for model, value, is_first in sides:
            n_votes[model, vote.item] += 1
            attempt = Attempt(
                vote.item,
                WIN_RATE,
                value,
                attempt=n_votes[model, vote.item],
                cluster=hash_text(vote.prompt),
                vote_id=vote.vote_id,
                is_first=is_first if vote.is_order_known else None,
            )
            attempts[model].append(attempt)
    # Of all the votes, so that no run of a file passes for a copy while its rivals' do not.
    whole = fingerprint([each.vote_id for own in attempts.values() for each in own])
    for model, own in attempts.items():
        yield LoggedRun(
            run_id=fingerprint(scorer, benchmark, metadata.benchmark_version, model, whole),
            model=model,
            benchmark=benchmark,
            metadata=metadata,
            metrics=metrics,
            attempts=own,
        )
