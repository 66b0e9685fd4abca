"""What a reader is given to write its harness's command, and the means to write one safely."""

import json
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from scorelake.readers.roles import Role

NOT_STORED = re.compile(r"<hash[ :][0-9a-f]+>|<hidden>")
NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?")
ACTIVE_IN_DOUBLE_QUOTES = frozenset('"$`\\!')
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff]")
# Stored text cannot hold a surrogate, so these mark what must stay outside the quotes.
BLANK, HOME = "\ud800", "\ud801"
MARKED = re.compile(f"({BLANK}\\w+{BLANK}|{HOME})")

Option = str | int | bool | Sequence[str] | None
"""True is a flag without a value, and a list repeats its flag."""
Action = Literal["run", "log", "repeat", "rescore", "retry"]
"""To `log` is to run for the samples' sake. A repeat must draw other random numbers."""


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How one run was started, as far as the lake knows. Names are as its log has them."""

    reader: str
    model: str
    benchmark: str
    source_path: str
    settings: Mapping[str, str]
    roles: Mapping[str, str]
    defaults: Collection[str] = ()
    """The task's arguments that nobody passed."""
    leaves: Sequence["Launch"] = ()
    """The runs that a group is made of."""

    def under(self, prefix: str, *roles: Role) -> dict[str, str]:
        """The settings below a key, without it. Roles, where given, narrow them."""
        return {
            key.removeprefix(f"{prefix}."): value
            for key, value in self.settings.items()
            if key.startswith(f"{prefix}.") and (not roles or self.roles[key] in roles)
        }


@dataclass(frozen=True, kw_only=True)
class Rerun:
    """A run that is wanted. All but `model` are of the reader that is asked."""

    action: Action
    model: Launch
    setup: Launch
    task: Launch
    private: Launch
    """Gives the use of a chat template, and the settings of unknown effect."""
    items: int | Literal["all", "same"] = "all"

    def model_arguments(self) -> dict[str, str]:
        return {
            **self.model.under("model_args", Role.MODEL, Role.HARMLESS),
            **self.private.under("model_args", Role.UNKNOWN),
            **self.setup.under("model_args", Role.SETUP),
        }


@dataclass
class Command:
    """Lines for a shell. A blank is an unquoted `<NAME>`, which the shell refuses to run."""

    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Sentences on what to fill in or check."""

    def add(self, *words: str) -> None:
        self.lines.append(" ".join(map(_quoted, words)))

    def blank(self, name: str, reason: str) -> str:
        label = re.sub(r"\W", "_", name, flags=re.ASCII).upper()
        self.notes.append(f"Fill in <{label}>: {reason}.")
        return f"{BLANK}{label}{BLANK}"

    def known(self, name: str, text: str) -> str:
        """The stored text, or a blank where it is not the real one."""
        if NOT_STORED.search(text):
            what = "a credential is left out of it" if "<hidden>" in text else "it is only a hash"
            return self.blank(name, f"in the lake, {what}")
        return re.sub(r"(?<![\w.~])~(?=/)", HOME, text)

    def tree(self, flat: Mapping[str, str]) -> dict[str, Any]:
        """Flattened settings with their levels and types back."""
        root: dict[str, Any] = {}
        for key, text in flat.items():
            *parents, name = key.split(".")
            level = root
            for parent in parents:
                if not isinstance(level.get(parent), dict):
                    level[parent] = {}
                level = level[parent]
            level[name] = _typed(self.known(key, text))
        return root


def command_line(name: str, sides: Sequence[str], flags: Sequence[str]) -> str:
    """One of scorelake's own commands, ready to paste."""
    is_like_a_flag = any(side.startswith("-") for side in sides)
    words = [*flags, "--", *sides] if is_like_a_flag else [*sides, *flags]
    return " ".join(map(_quoted, ["scorelake", name, *words]))


def flags_for(**options: Option) -> list[str]:
    words = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words += [flag] if value else []
        elif value is not None and value != "":
            for each in [value] if isinstance(value, str | int) else value:
                words += [flag, str(each)]
    return words


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _typed(text: str) -> object:
    """A list's elements were all stored as text, and most lists are of stop words."""
    if text in ("true", "false") or NUMBER.fullmatch(text):
        return json.loads(text)
    try:
        elements = json.loads(text) if text.startswith('["') else None
    except ValueError:
        return text
    if elements and all(NUMBER.fullmatch(str(each)) for each in elements):
        return [json.loads(str(each)) for each in elements]
    return elements or text


def _quoted(word: str) -> str:
    return "".join(map(_quoted_piece, filter(None, MARKED.split(word)))) or "''"


def _quoted_piece(piece: str) -> str:
    if piece == HOME:
        return '"$HOME"'
    if piece.startswith(BLANK):
        return f"<{piece.strip(BLANK)}>"
    if not UNPRINTABLE.search(piece):
        reads_better = "'" in piece and ACTIVE_IN_DOUBLE_QUOTES.isdisjoint(piece)
        return f'"{piece}"' if reads_better else shlex.quote(piece)
    escaped = piece.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return f"$'{UNPRINTABLE.sub(_as_byte_escapes, escaped)}'"


def _as_byte_escapes(found: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02x}" for byte in found[0].encode("utf-8", "surrogateescape"))
