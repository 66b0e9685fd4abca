"""Lays a report out as one HTML file."""

import base64
import hashlib
from pathlib import Path

from markupsafe import Markup

from scorelake.errors import ScorelakeError
from scorelake.lake.whole_files import write_whole
from scorelake.report.answer import answer
from scorelake.report.brief import brief
from scorelake.report.contents import gather, questions_on_items
from scorelake.report.markup import TEMPLATES, templates
from scorelake.report.sections.replies import examples
from scorelake.report.snapshot import LakeAtSnapshot

DEFAULT_TITLE = "Model evaluation report"
SCRIPTS = ("tables", "ranking", "leaderboard", "sliders", "search", "page")


def write_report(
    lake: LakeAtSnapshot,
    path: Path,
    index: str | None = None,
    title: str | None = None,
    replies: bool = False,
) -> None:
    if path.is_dir():
        raise ScorelakeError("is a folder.", str(path), "Name a file, such as report.html.")
    sections = gather(lake, index)
    script = "\n".join((TEMPLATES / f"scripts/{name}.js").read_text("utf-8") for name in SCRIPTS)
    page = templates().get_template("report.html")
    html = page.render(
        vars(sections),
        title=title or DEFAULT_TITLE,
        answer=answer(lake, sections),
        brief=brief(lake, sections),
        replies=examples(lake, questions_on_items(sections)) if replies else None,
        snapshot=lake.snapshot,
        command=lake.command,
        own_command=lake.command("report", index=index, title=title, replies=replies),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_whole(path, html.encode())
