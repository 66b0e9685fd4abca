"""Writes a new project."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scorelake.api.recipes import TEMPLATES, recipes_for
from scorelake.lake.project import DEFAULT_SOURCE, INDEX_FOLDER, SETTINGS_FILE

# Under their own names, DVC and git would act on the templates in a checkout.
PROJECT_FILES = {
    SETTINGS_FILE: "scorelake.yaml",
    "dvc.yaml": "dvc-stages.yaml",
    ".gitignore": "gitignore",
}


@dataclass
class NewProject:
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Files that were there already. None is ever overwritten."""


def init(
    project: str | os.PathLike[str] = ".",
    recipes: Sequence[str] = (),
    categories: Sequence[str | os.PathLike[str]] = (),
) -> NewProject:
    """`recipes` names published indices. LiveBench's needs its `categories` files."""
    root = Path(project)
    texts = {
        name: (TEMPLATES / template).read_text(encoding="utf-8")
        for name, template in PROJECT_FILES.items()
    }
    for name in recipes:
        for recipe in recipes_for(name, [Path(each) for each in categories]):
            texts[f"{INDEX_FOLDER}/{recipe.file_name}"] = recipe.text

    for folder in (DEFAULT_SOURCE, INDEX_FOLDER):
        (root / folder).mkdir(parents=True, exist_ok=True)
    result = NewProject()
    for name, text in texts.items():
        if (root / name).exists():
            result.kept.append(name)
        else:
            (root / name).write_text(text, encoding="utf-8")
            result.written.append(name)
    return result
