"""A hash of scorelake's own source, since its version number does not move with every change."""

import hashlib
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import scorelake

MAPPED_PACKAGES = ("assets", "schemas")
CODE_SUFFIXES = (".py", ".sql", ".yaml")


@cache
def source_version() -> str:
    folders = [Path(scorelake.__file__).parent]
    for package in MAPPED_PACKAGES:  # in a checkout these lie outside the first folder
        spec = find_spec(f"scorelake.{package}")
        folders += [Path(spec.origin).parent] if spec and spec.origin else []
    paths = {
        os.path.join(folder, name)
        for top in folders
        for folder, _, names in os.walk(top)
        for name in names
        if name.endswith(CODE_SUFFIXES)
    }
    digest = hashlib.sha256()
    for path in sorted(paths):
        with open(path, "rb") as stream:
            digest.update(stream.read())
    return digest.hexdigest()
