"""What native logs and score tables share: people fill in the evaluation record themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from scorelake.readers.configs import described_mapping
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.roles import PACKAGES
from scorelake.readers.text_hashes import pairing_hash
from scorelake.schemas import UNKNOWN_WORDS, LoggedMetric, LoggedRun, Metadata, hash_text

OWN = "settings"
"""Settings for which the record has no field go under this key."""


def settings_of(metadata: Metadata, own: Mapping[str, object]) -> dict[str, str]:
    settings = dict(_record_settings(metadata))
    if own:
        for key, text in flatten_settings(own).items():
            settings[key if key.startswith(f"{PACKAGES}.") else f"{OWN}.{key}"] = text
    return settings


def with_first_as_headline(metrics: Sequence[LoggedMetric]) -> list[LoggedMetric]:
    """The first with a known range, whether it comes as a total or as items."""
    first = next((each for each in metrics if each.range_low is not None), None)
    is_named = first is not None and not first.is_auxiliary
    return [
        replace(each, is_headline=True) if is_named and each is first else each for each in metrics
    ]


@lru_cache(maxsize=100_000)
def item_hash_of(input_hash: str, target_hash: str | None) -> str:
    """Remembered, since one model after another is given the same items."""
    return hash_text(input_hash + (target_hash or ""))


def pairing_hash_of(question: str | None, target: str | None) -> str | None:
    """Nothing says whether the question is bare or inside its template, so it stands for both."""
    return pairing_hash(question, [target]) if target else None


def upgrade(run: LoggedRun) -> LoggedRun:
    if run.settings is not None:
        return run
    return replace(
        run, settings=settings_of(run.metadata, {}), metrics=with_first_as_headline(run.metrics)
    )


@lru_cache(maxsize=4096)
def _record_settings(metadata: Metadata) -> dict[str, str]:
    stated = {
        name: described_mapping(text) or text
        for name, text in vars(metadata).items()
        if text is not None and text.strip().lower() not in UNKNOWN_WORDS
    }
    return flatten_settings(stated)
