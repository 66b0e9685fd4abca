"""Index files for published indices."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from scorelake.errors import LogError, SettingsError, suggest
from scorelake.readers.files import LogFile

TEMPLATES = Path(__file__).parent / "templates"
LIVEBENCH = "livebench"
LIVEBENCH_NOTE = """\
# LiveBench {release}: the mean of the categories, each the mean of the tasks that a model has.
# A task can get new questions and keep its name, so give this release's table a source of its own:
#   - path: table_{release}.csv
#     scale: percent
#     set: {{benchmark_version: "{release}"}}
"""


@dataclass(frozen=True)
class Recipe:
    file_name: str
    text: str


def recipe_names() -> list[str]:
    return sorted([LIVEBENCH, *(path.stem for path in (TEMPLATES / "recipes").glob("*.yaml"))])


def recipes_for(name: str, categories: list[Path]) -> list[Recipe]:
    if name not in recipe_names():
        fix = suggest(name, recipe_names(), "recipes")
        raise SettingsError(f"There is no recipe {name!r}.", fix=fix)
    if name != LIVEBENCH:
        template = TEMPLATES / "recipes" / f"{name}.yaml"
        return [Recipe(template.name, template.read_text(encoding="utf-8"))]
    if not categories:
        fix = "Add --categories with a file from LiveBench, such as categories_2025_04_02.json."
        raise SettingsError("The livebench recipe needs a release's categories.", fix=fix)
    return [_livebench(path) for path in categories]


def _livebench(path: Path) -> Recipe:
    release = re.search(r"\d{4}[_-]\d\d[_-]\d\d", path.name)
    if release is None:
        fix = "Keep LiveBench's own name for it, such as categories_2025_04_02.json."
        raise SettingsError("has no release date in its name.", str(path), fix)
    try:
        categories = LogFile(path).read_json(dict[str, list[str]])
    except LogError as error:
        raise SettingsError(
            error.what, str(path), "It should list each category's tasks."
        ) from None
    definition = {
        "name": LIVEBENCH,
        "version": release[0],
        "benchmark_version": release[0],
        "missing": "unranked",
        "components": [
            {"name": name, "missing": "skip", "components": [{"benchmark": task} for task in tasks]}
            for name, tasks in categories.items()
        ],
    }
    text = yaml.safe_dump(definition, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return Recipe(
        f"{LIVEBENCH}-{release[0]}.yaml", LIVEBENCH_NOTE.format(release=release[0]) + text
    )
