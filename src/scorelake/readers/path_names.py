"""Names a model or a benchmark after a file's path, where the file itself names none."""

import re
from dataclasses import dataclass
from pathlib import Path

from scorelake.readers.files import LogFile, name_as_text
from scorelake.readers.reader import Log
from scorelake.schemas import Finding

NEAREST_PARTS = 3
"""Of a file outside every source, only its name and two folders count."""
EMPTY_WORDS = re.compile(
    r"(?i)(?<![a-z0-9])(results?|evals?|evaluations?|reports?|outputs?|out|logs?|runs?|tests?|data"
    r"|samples?|scores?|scored|graded|predictions?|preds|metrics|summary|benchmarks?|latest|tmp"
    r"|deepeval|ragas|evalplus)(?![a-z0-9])[-_. ]*"
)
A_BENCHMARK = re.compile(
    r"(?i)(?<![a-z0-9])(aime[-_]?\d*|arc[-_](challenge|easy)|bbh|boolq|gpqa([-_]diamond)?|gsm8k"
    r"|hellaswag|hle|hotpotqa|humaneval(\+|[-_]?plus)?|ifeval|livecodebench|math[-_]?500|mbpp|mgsm"
    r"|mmlu([-_]pro)?|mmmu|mt[-_]bench|piqa|simpleqa|squad|swe[-_]?bench([-_](lite|verified))?"
    r"|triviaqa|truthfulqa|winogrande)(?![a-z0-9])[-_. ]*"
)
A_MODEL = re.compile(
    r"(?i)claude|deepseek|gemini|gemma|gpt|llama|mi[sx]tral|qwen|model|baseline|checkpoint"
    r"|(?<![a-z0-9])(\d+(\.\d+)?b|phi|o[134])(?![a-z0-9])"
)
A_WORD = re.compile(r"[^\W\d_]{2}|[\u3400-\u9fff\uac00-\ud7a3]")
"""One Chinese character or Korean syllable can be a word."""
JOINTS = "-_. "


@dataclass(frozen=True)
class PathNames:
    model: str
    benchmark: str
    findings: tuple[Finding, ...]


def name_after_path(
    log: Log,
    *,
    model: str | None = None,
    benchmark: str | None = None,
    model_in_path: str | None = None,
    benchmark_in_path: str | None = None,
    last_resort: str = "unnamed",
) -> PathNames:
    """What the file states comes first, then `set:` and `from_path`, and then the path.

    A reader that knows its format's paths gives `model_in_path` or `benchmark_in_path`.
    `last_resort` is the benchmark where the path has no part to spare for one.
    The reader needs `uses_table_options`, `facts_in_path`, and both names in its run ids.
    """
    supplied = log.table_options.supplied
    model, benchmark = model or supplied.get("model"), benchmark or supplied.get("benchmark")
    parts = telling_parts(log.file)
    guessed = {}
    if benchmark is None:
        known_model = model or model_in_path
        benchmark = benchmark_in_path or _benchmark_among(parts, known_model) or last_resort
        guessed["benchmark"] = benchmark
    if model is None:
        model = guessed["model"] = model_in_path or _model_among(parts, benchmark, log.file)
    return PathNames(model, benchmark, (_finding(guessed),) if guessed else ())


def telling_parts(file: LogFile) -> list[str]:
    """The folders and the name, without words such as `results`. It serves as `facts_in_path`."""
    *folders, name = own_parts(file)
    parts = (_without_empty_words(part) for part in (*folders, Path(name).stem))
    return [part for part in parts if part]


def own_parts(file: LogFile) -> list[str]:
    """The folders from which a name may be taken, and then the file's name."""
    is_rooted = file.root is not None and file.path.is_relative_to(file.root)
    depth = len(file.root.parts) if file.root and is_rooted else -NEAREST_PARTS
    folders = [part for part in file.path.parts[depth:-1] if part != file.path.anchor]
    return [name_as_text(part) for part in (*folders, file.name)]


def _without_empty_words(part: str) -> str:
    """`run_2` stays whole, since `2` is no name."""
    rest = EMPTY_WORDS.sub(_if_of_a_model, part).strip(JOINTS)
    return part if rest and not A_WORD.search(rest) and not A_MODEL.search(rest) else rest


def _if_of_a_model(word: re.Match[str]) -> str:
    """`gpt-4o-latest` is another model than `gpt-4o`."""
    is_alias = word[1].lower() == "latest" and A_MODEL.search(word.string[: word.start()])
    return word[0] if is_alias else ""


def _benchmark_among(parts: list[str], known_model: str | None) -> str | None:
    for part in reversed(parts):
        if known := A_BENCHMARK.search(part):
            return known[1]
    names = [part for part in parts if A_WORD.search(EMPTY_WORDS.sub("", part))]
    others = [name for name in names if name != known_model and not A_MODEL.search(name)]
    if known_model is None and not any(map(A_MODEL.search, parts)) and others[-1:] == parts[-1:]:
        others = others[:-1]
    return others[-1] if others else None


def _model_among(parts: list[str], benchmark: str, file: LogFile) -> str:
    """All the rest takes part, dates too, so that two files never pass for runs of one model."""
    of_benchmark = re.compile(rf"(?<![^-_. ]){re.escape(benchmark)}([-_. ]+|$)")
    rest = (of_benchmark.sub("", part).strip(JOINTS) for part in parts)
    return "/".join(filter(None, rest)) or Path(name_as_text(file.name)).stem.lstrip(".")


def _finding(guessed: dict[str, str]) -> Finding:
    fields = sorted(guessed, reverse=True)
    named = " and ".join(f"the {field} {guessed[field]}" for field in fields)
    setting = ", ".join(f"{field}: NAME" for field in fields)
    return Finding(
        kind="named_after_path",
        message=f"The file names no {' or '.join(fields)}, so its path gave {named}. "
        f"To change that, give the source `from_path:` or `set: {{{setting}}}`.",
    )
