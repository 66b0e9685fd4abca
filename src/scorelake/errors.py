"""The errors that a user can fix. Anything else is a bug and keeps its traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ScorelakeError(Exception):
    """Says where the problem is, what was found, and what to do about it."""

    def __init__(self, what: str, where: str | None = None, fix: str | None = None) -> None:
        super().__init__(what, where, fix)
        self.what = what
        self.where = where
        self.fix = fix

    def __str__(self) -> str:
        problem = f"{self.where}: {self.what}" if self.where else self.what
        return f"{problem}\n  {self.fix}" if self.fix else problem

    def as_sentences(self) -> str:
        """What was found and what to do, on one line, for a finding that names its own place."""
        return f"{self.what} {self.fix}" if self.fix else self.what


class SettingsError(ScorelakeError):
    """`scorelake.yaml` or an index file cannot be used as written."""


class LogError(ScorelakeError):
    """A file cannot be read. In a build this becomes a finding, and the other files go on."""


class NeedsMapping(LogError):
    """A file that could be read, if its source said what its columns are."""

    settings: str = ""
    """The inside of a YAML flow mapping, to follow a source's `path`."""


class LakeError(ScorelakeError):
    """The lake is missing, damaged, or cannot be written."""


class ContractError(LakeError):
    """A table breaks its contract, so it must not be published. `where` is the table."""


class QueryError(ScorelakeError):
    """A question names something that the lake does not hold."""


def is_interrupt(error: BaseException | None) -> bool:
    """Dagster raises an interrupt of its own, and DuckDB wraps one in an ordinary error."""
    seen = set()  # Dagster raises a step's error from its own wrapper, which closes a circle
    while isinstance(error, Exception) and id(error) not in seen:
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return not isinstance(error, Exception | SystemExit | GeneratorExit | None)


def suggest(typed: str, known: Iterable[str], noun: str = "names") -> str:
    """A fix for a name that is not known: the nearest names, or else the choices."""
    choices = sorted(set(known))
    by_lower_case = {choice.lower(): choice for choice in choices}
    containing = [name for name in by_lower_case if typed and typed.lower() in name]
    nearest = get_close_matches(typed.lower(), by_lower_case, n=3) or containing[:3]
    if nearest:
        return f"Did you mean {' or '.join(repr(by_lower_case[name]) for name in nearest)}?"
    if not choices:
        return f"There are no {noun} yet."
    rest = f" and {len(choices) - 12} more" if len(choices) > 12 else ""
    return f"Known {noun}: {', '.join(choices[:12])}{rest}."
