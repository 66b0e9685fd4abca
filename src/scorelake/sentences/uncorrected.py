"""For an answer that people's labels could change, and do not. It loads no statistics."""

import shlex
from collections.abc import Collection, Iterator

from scorelake.wording import listing


def about_uncorrected(benchmarks: Collection[str]) -> Iterator[str]:
    if names := sorted(benchmarks):
        yield (
            f"This uses the judge's own scores on {listing(names)}. For those that people's labels "
            f"correct, run `{shlex.join(['scorelake', 'judge', names[0]])}`."
        )
