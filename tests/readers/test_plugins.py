import re
import sys
from pathlib import Path

import pytest

from scorelake import ScorelakeError
from scorelake.lake.code_version import code_version
from scorelake.readers import LogError, LogFile, registry

GUIDE = Path(__file__).parents[2] / "docs/adding-a-reader.md"
EXAMPLE = re.search(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def forget_readers():
        registry.readers.cache_clear()
        code_version.cache_clear()
        sys.modules.pop("quiz_reader", None)

    def install(source):
        info = tmp_path / "site/quiz_reader-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: quiz-reader\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[scorelake.readers]\nquiz = quiz_reader:READER\n")
        (info.parent / "quiz_reader.py").write_text(source)
        monkeypatch.syspath_prepend(info.parent)
        forget_readers()

    yield install
    forget_readers()


@pytest.mark.slow
def test_the_guides_reader_is_found_once_installed(install, project):
    install(EXAMPLE)
    quiz = '{"quiz": "capitals", "player": "owl-2", "marks": {"a": true, "b": false}}'
    project.write("logs/quiz.json", quiz)
    score = project.build().row("select model, benchmark, value from scores")
    assert score == {"model": "owl-2", "benchmark": "capitals", "value": 0.5}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import missing_module", "failed to load: ModuleNotFoundError"),
        ("READER = 3", "not a scorelake.readers.Reader"),
        (EXAMPLE.replace('name="quiz"', 'name="harbor"'), "as another reader is"),
    ],
    ids=["import", "type", "name"],
)
def test_a_broken_plug_in_is_named_with_its_package(install, source, cause):
    install(source)
    with pytest.raises(ScorelakeError, match=f"(?s)plug-in quiz.*{cause}.*package quiz-reader"):
        registry.readers()


def test_each_reader_is_found_by_its_name_alone(install):
    install(EXAMPLE)
    assert {"quiz", "table", "lm-eval"} < registry.readers().keys()
    for name, reader in registry.readers().items():
        assert registry.reader_named(name) is reader
    assert registry.reader_named("score-table") is None


def test_a_plug_in_that_trips_over_a_file_refuses_only_that_file(install):
    install(EXAMPLE.replace("file.json_keys", "file.no_such_thing"))
    with pytest.raises(LogError, match="stopped the quiz reader with AttributeError"):
        registry.reader_for(LogFile(GUIDE))
