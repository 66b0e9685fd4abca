"""A user's project folder, and the settings in it."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from scorelake.errors import SettingsError
from scorelake.lake.index_files import IndexDefinition, IndexFile
from scorelake.lake.settings import Settings, SharedMapping, Source
from scorelake.lake.store import Store
from scorelake.lake.yaml_files import load_yaml
from scorelake.readers.files import name_as_text

SETTINGS_FILE = "scorelake.yaml"
DEFAULT_SOURCE = "logs"
INDEX_FOLDER = "indices"
EXPECTATIONS_FOLDER = "expectations"
RESCORINGS_FOLDER = "rescorings"
REVIEWS_FOLDER = "reviews"
OWN_SOURCES = (RESCORINGS_FOLDER, REVIEWS_FOLDER)
"""scorelake writes logs to these, which add to the runs of other logs."""
LAKE_FOLDER = "lake"
METRICS_FILE = "metrics.json"
REPORT_FILE = "report.html"
S3 = "s3://"
ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def at(cls, folder: str | os.PathLike[str]) -> "Project":
        root = Path(folder).resolve()
        if not root.is_dir():
            fix = "Check the path, or create a project there with `scorelake init`."
            raise SettingsError("is not a folder.", str(folder), fix)
        return cls(root)

    @property
    def folder_to_name(self) -> str | None:
        """What a command to paste needs for `--project`. None in the working folder."""
        return None if self.root == Path.cwd().resolve() else str(self.root)

    @property
    def store(self) -> Store:
        return Store(self.root / LAKE_FOLDER)

    @cached_property
    def mirror(self) -> Path:
        """Where the objects of `s3://` sources are copied to, as bucket/key."""
        return self.store.local / "s3"

    def read_settings(self) -> Settings:
        path = self.root / SETTINGS_FILE
        if path.exists():
            settings = load_yaml(path, Settings, SETTINGS_FILE)
            sources = tuple(map(self._with_mapping, settings.sources))
            return msgspec.structs.replace(settings, sources=sources)
        if path.with_suffix(".yml").exists():
            raise SettingsError("is not read.", "scorelake.yml", f"Rename it to {SETTINGS_FILE}.")
        return Settings()

    def _with_mapping(self, source: Source) -> Source:
        if source.mapping is None:
            return source
        if not (path := self.locate(source.mapping)).is_file():
            what = f"the mapping of {source.path} is {source.mapping}, which is no file."
            raise SettingsError(what, SETTINGS_FILE, "Write its path from the project's folder.")
        return source.over(load_yaml(path, SharedMapping, source.mapping))

    def read_indices(self) -> tuple[IndexFile, ...]:
        folder = self.root / INDEX_FOLDER
        paths = sorted([*folder.glob("[!.]*.yaml"), *folder.glob("[!.]*.yml")])
        by_label: dict[str, IndexFile] = {}
        for path in paths:
            shown = self.show(path)
            definition = load_yaml(path, IndexDefinition, shown)
            first = by_label.setdefault(definition.label, IndexFile(shown, definition))
            if first.path != shown:
                what = f"defines {definition.label}, and so does {first.path}."
                raise SettingsError(what, shown, "Give one of them another version.")
        return tuple(by_label.values())

    def show(self, path: Path) -> str:
        """Relative inside the project, so that the project can move."""
        parts, mirror, root = path.parts, self.mirror.parts, self.root.parts
        if parts[: len(mirror)] == mirror:
            return S3 + ("/".join(parts[len(mirror) :]) or ".")
        if parts[: len(root)] == root:
            return name_as_text("/".join(parts[len(root) :])) or "."
        return name_as_text(path.as_posix())

    def locate(self, path: str) -> Path:
        """Links are not followed: a linked `logs` folder keeps its name."""
        if path.startswith(S3):
            return self.mirror.joinpath(*path.removeprefix(S3).split("/"))
        if os.name == "posix":
            named = path.encode("utf-8", "surrogateescape")
            path = os.fsdecode(ESCAPED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), named))
        return Path(os.path.normpath(self.root / Path(path).expanduser()))
