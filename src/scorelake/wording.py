"""Numbers and lists as they stand in sentences."""

import re
from collections.abc import Iterable

from scorelake.schemas import Finding

MOST_NAMES = 5
LEAST_SHOWN = 0.0005
"""A smaller fraction would be printed as 0.0 points."""
CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
UNDECODED_BYTE = re.compile(r"[\ud800-\udfff]")


def count(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def checkpoint_name(model: str, step: int | None) -> str:
    """As it can be typed."""
    return model if step is None else f"{model}@{step}"


def listing(names: Iterable[str], most: int = MOST_NAMES) -> str:
    """`a, b and c`, with a count in place of a long tail."""
    shown = list(names)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def number(value: float, is_fraction: bool, signed: bool = False, decimals: int = 2) -> str:
    """A fraction in points, and anything else in its own units."""
    sign = "+" if signed else ""
    if is_fraction:
        return f"{round(100 * value, decimals) + 0.0:{sign}.{decimals}f}"
    return f"{value:{sign},.{decimals}f}" if abs(value) >= 10 else f"{value:{sign}.4g}"


def amount(value: float, is_fraction: bool, signed: bool = False, decimals: int = 2) -> str:
    return number(value, is_fraction, signed, decimals) + (" points" if is_fraction else "")


def from_and_to(old: float, new: float, is_fraction: bool) -> str:
    """With one decimal, or as many as it takes to tell the two apart."""
    for decimals in range(1, 8):
        was, now = (number(each, is_fraction, decimals=decimals) for each in (old, new))
        if was != now:
            break
    return f"from {was} to {now}"


def shorten(text: str, most: int = 160) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def version_name(version: str | None) -> str:
    return "no version" if version is None else f"version {version}"


def plain(text: str) -> str:
    """Names come from logs, so a control code in one is spelt out."""
    return CONTROL_CODES.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def span(
    low: float | None,
    high: float | None,
    is_fraction: bool = True,
    signed: bool = False,
    decimals: int = 2,
) -> str | None:
    if low is None or high is None:
        return None
    return " to ".join(number(end, is_fraction, signed, decimals) for end in (low, high))


def about_finding(finding: Finding) -> str:
    is_subject_unsaid = finding.run_id and finding.model and finding.model not in finding.message
    subject = f"{finding.model} on {finding.benchmark}: " if is_subject_unsaid else ""
    is_path_unsaid = finding.source_path and finding.source_path not in finding.message
    return subject + finding.message + (f" [{finding.source_path}]" if is_path_unsaid else "")
