"""The settings and index files that differ between two snapshots."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from scorelake.analysis.diff.changes import Cause, Kind, SnapshotChange, Traced
from scorelake.lake.project import SETTINGS_FILE
from scorelake.lake.recorded import to_record
from scorelake.lake.snapshots import Contents

STEP = " > "
NAMING_KEYS = ("path", "run", "revision", "name", "benchmark")
"""An entry of a list is known by the first of these that it has, and not by its place."""


def setting_changes(old: Contents, new: Contents) -> list[Traced]:
    return list(_changes("setting", SETTINGS_FILE, (), old.settings, new.settings))


def index_file_changes(old: Contents, new: Contents) -> Iterator[Traced]:
    before, after = ({f.definition.label: f for f in each.indices} for each in (old, new))
    for label, file in sorted((before | after).items()):
        if label in before and label in after:
            definitions = before[label].definition, after[label].definition
            yield from _changes("index_file", file.path, (label,), *definitions)
        else:
            change = "added" if label in after else "removed"
            cause = [Cause("new_file" if label in after else "removed_file", (file.path,))]
            yield SnapshotChange(
                kind="index_file", change=change, cause=cause, name=label, source_path=file.path
            )


def settings_cause(
    changes: Sequence[Traced], model: str | None, benchmark: str | None
) -> Cause | None:
    """The changed settings that can bear on one model's score on one benchmark."""
    subjects = {"models": model, "benchmarks": benchmark}
    names = []
    for change in changes:
        section, *rest = str(change.name).split(STEP)
        can_bear = section not in ("withdrawn", "margin", "automation")
        if section in subjects and rest[0] != subjects[section]:  # only if it was an alias there
            quoted = json.dumps(subjects[section], ensure_ascii=False)
            can_bear = rest[-1] == "aliases" and quoted in (change.old_setting or "")
        if can_bear:
            names.append(str(change.name))
    return Cause("settings", tuple(names)) if names else None


def _changes(
    kind: Kind, path: str, trail: tuple[str, ...], old: object, new: object
) -> Iterator[Traced]:
    before, after = (dict(_leaves(to_record(each), trail)) for each in (old, new))
    for name in sorted(before | after):
        was, now = before.get(name), after.get(name)
        if was != now:
            yield SnapshotChange(
                kind=kind,
                change="added" if was is None else "removed" if now is None else "changed",
                cause=[Cause("edited", (path,))],
                name=name,
                old_setting=was,
                new_setting=now,
                source_path=path,
            )


def _leaves(value: Any, trail: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    match value:
        case dict():
            for key, each in value.items():
                yield from _leaves(each, (*trail, key))
        case [dict(), *_]:
            seen: list[str] = []
            for entry in value:
                name = next((entry[key] for key in NAMING_KEYS if key in entry), "entry")
                seen.append(name)
                repeat = f" ({seen.count(name)})" if seen.count(name) > 1 else ""
                yield from _leaves(entry, (*trail, name + repeat))
        case str():
            yield STEP.join(trail), value
        case _ if value != []:
            yield STEP.join(trail), json.dumps(value, ensure_ascii=False)
