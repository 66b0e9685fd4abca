"""Completes a refusal with the lines of `scorelake.yaml` that would read the file."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from scorelake.lake.ingest.refusals import Refusal
from scorelake.lake.ingest.scan import Sources
from scorelake.lake.project import DEFAULT_SOURCE, SETTINGS_FILE

TRY_THESE = f"try these sources in {SETTINGS_FILE}:"


def with_advice(
    refused: Mapping[Path, Refusal], sources: Sources, tables: Collection[Path]
) -> dict[Path, str]:
    """Like files get one source, unless its settings would also reach `tables` that need none."""
    reasons = {path: refusal.reason for path, refusal in refused.items()}
    alike = defaultdict(list)
    for path, refusal in refused.items():
        if refusal.settings:
            alike[refusal.settings].append(path)
    for settings, paths in alike.items():
        others = [*tables, *(path for each in alike.values() if each is not paths for path in each)]
        held = {folder for path in others for folder in path.parents}
        common = Path(os.path.commonpath(paths))
        for path in paths:
            places = [each for each in (path, *path.parents) if each.is_relative_to(common)]
            widest = [place for place in places if place not in held][-1]
            reasons[path] += f" To read it, {TRY_THESE} {_lines(widest, settings, sources)}"
    return reasons


def _lines(place: Path, settings: str, sources: Sources) -> str:
    listed = sources.by_path.get(place)
    shown = listed.path if listed else sources.project.show(place)
    written = shown if re.fullmatch(r"[\w/.-]+", shown) else json.dumps(shown, ensure_ascii=False)
    entry = f"{{path: {written}, {settings}}}"
    if not sources.is_default:
        return f"- {entry}"
    kept = "" if place in sources.by_path else f"- {{path: {DEFAULT_SOURCE}}} "
    return f"sources: {kept}- {entry}"


def apart_from_settings(message: str) -> tuple[str, list[str]]:
    """A finding is one line. This gives its settings back as the lines of YAML that they are."""
    reason, _, settings = message.partition(f" To read it, {TRY_THESE} ")
    lines = settings.replace("- {path: ", "\n  - {path: ").split("\n")
    return reason, [line.rstrip() for line in lines if line]
