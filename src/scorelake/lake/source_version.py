"""A hash of scorelake's own source, since its version number does not move with every change."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import scorelake

MAPPED_PACKAGES = ("assets", "pipelines", "schemas")
CODE_SUFFIXES = (".py", ".sql", ".yaml")


@cache
def source_version() -> str:
    """The same for a checkout and an installed copy of it, so it can compare two machines."""
    tops = {"": str(Path(scorelake.__file__).parent)}
    for package in MAPPED_PACKAGES:  # in a checkout these lie outside the first folder
        if (spec := find_spec(f"scorelake.{package}")) and spec.origin:
            tops[os.sep + package] = os.path.dirname(spec.origin)
    paths = {
        (within + folder.removeprefix(top), name): os.path.join(folder, name)
        for within, top in tops.items()
        for folder, names in _folders(top)
        for name in names
        if name.endswith(CODE_SUFFIXES)
    }
    digest = hashlib.sha256()
    for _, path in sorted(paths.items()):
        with open(path, "rb", buffering=0) as stream:
            digest.update(stream.read())
    return digest.hexdigest()


def _folders(top: str) -> Iterator[tuple[str, list[str]]]:
    for folder, inner, names in os.walk(top):
        inner[:] = (each for each in inner if each != "__pycache__")
        yield folder, names
