"""A hash of the installed code, so that results cached by other code are not trusted."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import scorelake
from scorelake.readers.registry import readers

MAPPED_PACKAGES = ("assets", "schemas")
CODE_SUFFIXES = (".py", ".sql", ".yaml")


@cache
def code_version() -> str:
    folders = [Path(scorelake.__file__).parent]
    for package in MAPPED_PACKAGES:  # in a checkout these lie outside the first folder
        spec = find_spec(f"scorelake.{package}")
        folders += [Path(spec.origin).parent] if spec and spec.origin else []
    paths = {path for folder in folders for path in folder.rglob("*")}
    digest = hashlib.sha256()
    for path in sorted(path for path in paths if path.suffix in CODE_SUFFIXES):
        digest.update(path.read_bytes())
    for name, reader in sorted(readers().items()):
        digest.update(f"{name} {reader.version}".encode())
    return digest.hexdigest()
