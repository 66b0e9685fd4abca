"""Finds the columns of a home-made table by the names that people usually give them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from scorelake.readers.expressions import evaluate
from scorelake.readers.formats.score_table.cells import (
    VERDICTS,
    as_mark,
    has_value,
    is_blank,
)
from scorelake.readers.formats.score_table.documents import KEY, ROW
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import plain_name
from scorelake.readers.formats.score_table.numbers import readings
from scorelake.readers.formats.score_table.terms import Terms
from scorelake.readers.headings import describes_items, names_a_condition, names_a_score
from scorelake.readers.reader import TABLE_COLUMNS
from scorelake.schemas import hash_text

MODELS = ("model_name", "model_id", "llm")
BENCHMARKS = ("benchmark_name", "benchmark_id", "dataset", "dataset_name", "task_name", "task")
VERDICT_NAMES = ("is_correct", "correct", "resolved", "passed", "pass", "success", "solved")
SCORES = ("exact_match", "em", "accuracy", "acc", "pass@1", "pass_at_1", "pass1", "reward")
ITEMS = tuple(
    f"{noun}_id"
    for noun in ("item", "question", "task", "instance", "example", "problem", "doc", "case")
) + ("test_id", "prompt_id", "query_id", "qid", "unique_id", "question_no", "question_number")
ANY_IDS = ("sample_id", "id", "uid", "uuid", "idx", "index")
"""These may as well number runs."""
INPUTS = ("question", "instruction", "problem", "query", "user_input")
TARGETS = (
    *("ground_truth", "gold", "gold_answer", "correct_answer", "expected", "expected_answer"),
    *("expected_output", "reference", "reference_answer", "true_answer", "gt", "label"),
)
OUTPUTS = (
    *("response", "model_output", "model_response", "completion", "reply", "generation"),
    *("generated_text", "raw_output", "actual_output"),
)
ANSWERS = (
    *("extracted_answer", "parsed_answer", "parsed_response", "predicted_answer", "model_answer"),
    *("pred", "prediction", "predicted"),
)
SPENDING = {
    "cost_usd": ("cost_usd", "cost", "model_cost", "total_cost"),
    "seconds": ("seconds", "latency_s", "latency_seconds", "duration_s", "duration_seconds"),
    "input_tokens": ("input_tokens", "prompt_tokens", "usage.prompt_tokens", "usage.input_tokens"),
    "output_tokens": (
        *("output_tokens", "completion_tokens", "usage.completion_tokens", "usage.output_tokens"),
    ),
}
MANY_ROWS = 8
"""More rows of one model and benchmark than people make repeats."""
MOSTLY = 0.8


def with_usual_names(grid: Grid, terms: Terms) -> Terms:
    """A table that reads rightly under scorelake's own names is left so, and keeps its run ids."""
    own = {role: name for role in TABLE_COLUMNS if (name := grid.heading(role))}
    taken = set(map(grid.heading, [*terms.columns.values(), *terms.metrics.values()]))
    stated = {role: name for role, name in own.items() if name not in taken}
    stated |= {role: grid.heading(name) or name for role, name in terms.columns.items()}
    finder = _Finder(grid, stated, terms)
    is_plain = not terms.is_mapped and finder.has("model")
    if not terms.models:
        finder.take("model", *MODELS)
    if terms.benchmarks:
        return finder.terms()
    if terms.columns.get("item") == ROW:
        finder.take_benchmark(are_verdicts=False, must_vary=False)
        finder.number_items()
    if is_plain and all(map(finder.has, ("benchmark", "score", "item"))):
        finder.take_spending()
        return finder.terms()
    scores = (
        [stated["score"]]
        if "score" in stated
        else [*terms.metrics.values(), *terms.models.values()]
    )
    usual = [] if scores else usual_scores(grid)
    if not (scores or usual):
        return finder.terms()
    are_verdicts = are_right_or_wrong(grid.cells((scores or usual)[0]))
    was_readable = is_plain and finder.has("benchmark") == bool(scores)
    finder.take_benchmark(are_verdicts, must_vary=was_readable and not usual)
    finder.take_item(are_verdicts, must_vary=was_readable)
    if usual and {"item", "benchmark"}.isdisjoint(finder.columns):
        return finder.terms()
    if "item" not in finder.columns:
        return finder.terms(usual)
    if terms.models:  # a row has one question and key, but no one reply or cost
        finder.take("input", *INPUTS)
        finder.take("target", *TARGETS)
        return replace(finder.terms(), is_mapped=True)
    finder.take_texts((scores or usual)[0])
    finder.take_spending()
    return replace(finder.terms(usual), is_mapped=True)


def usual_scores(grid: Grid) -> list[str]:
    """`correct` may also head a key or a count."""
    verdicts = filter(None, map(grid.heading, VERDICT_NAMES))
    numbers = filter(None, map(grid.heading, SCORES))
    found = [
        *(name for name in verdicts if are_right_or_wrong(grid.cells(name))),
        *(name for name in numbers if are_scores(grid.cells(name))),
    ]
    success = grid.heading("success")
    if success not in found:
        return found
    others = [name for name in found if name != success]
    gradable = score_like(grid)
    if grid.heading("target", "answer", *TARGETS):
        gradable += filter(None, [grid.heading(*ANSWERS, *OUTPUTS, "output")])
    is_of_calls = any(_is_filled_by(grid.cells(name), grid.cells(success)) for name in gradable)
    return others if is_of_calls and not others else [*others, success]


def _is_filled_by(cells: list[str], successes: list[str]) -> bool:
    """`success` often says only that the call came back. A failure then has nothing to grade."""
    failures = (as_mark(each) in ("0", "0.0") for each in successes)
    return all(is_blank(cell) for cell, failed in zip(cells, failures, strict=True) if failed)


def score_like(grid: Grid) -> list[str]:
    """`correct_answer` may hold numbers too."""
    named = (name for name in grid.names if names_a_score(name))
    return [
        name for name in named if plain_name(name) not in TARGETS and are_scores(grid.cells(name))
    ]


def are_scores(cells: list[str]) -> bool:
    filled = {cell for cell in cells if has_value(cell)}
    return bool(filled) and all(cell.lower() in VERDICTS or readings(cell) for cell in filled)


def are_right_or_wrong(cells: list[str]) -> bool:
    filled = {cell.lower() for cell in cells if has_value(cell)}
    return bool(filled) and filled <= {*VERDICTS, "0", "1", "0.0", "1.0"}


class _Finder:
    def __init__(self, grid: Grid, stated: Mapping[str, str], terms: Terms) -> None:
        self._grid, self._terms, self._stated = grid, terms, stated
        self.columns = dict(stated)

    def terms(self, scores: list[str] | None = None) -> Terms:
        found = {r: name for r, name in self.columns.items() if self._stated.get(r) != name}
        metrics = {name: name for name in scores} if scores else self._terms.metrics
        return replace(self._terms, columns={**self._terms.columns, **found}, metrics=metrics)

    def has(self, role: str) -> bool:
        return role in self.columns or role in self._terms.supplied

    def take(self, role: str, *names: str) -> None:
        if not self.has(role) and (heading := self._free(*names)):
            self.columns[role] = heading

    def take_benchmark(self, are_verdicts: bool, must_vary: bool) -> None:
        heading = self._free(*BENCHMARKS)
        if heading is None or self.has("benchmark"):
            return
        cells = self._grid.cells(heading)
        has_items = "item" in self.columns or self._free(*ITEMS, *INPUTS)
        is_of_items = (are_verdicts or has_items) and self._is_unique(heading)
        if all(cells) and not is_of_items and not (must_vary and len(set(cells)) == 1):
            self.columns["benchmark"] = heading

    def take_item(self, are_verdicts: bool, must_vary: bool) -> None:
        if "item" in self.columns:
            return
        question = self.columns.get("input") or self._free(*INPUTS)
        has_text = question or self.columns.get("output") or self._free(*OUTPUTS, *ANSWERS)
        are_many = max(map(len, self._groups()), default=0) >= MANY_ROWS
        names = [*ITEMS]
        if are_verdicts or has_text or are_many:
            names += ANY_IDS
        if are_verdicts or has_text:
            names += [KEY, "task", "task_name"]
        for heading in filter(None, map(self._free, names)):
            if heading in ANY_IDS and question and self._numbers_rows(heading, question):
                continue
            if self._varies(heading) or (heading in ITEMS and not must_vary):
                self.columns["item"] = heading
                return
        question = question or (self.columns.get("prompt") if are_verdicts and are_many else None)
        if question and (self._varies(question) or not must_vary):
            self.columns["item"] = self._grid.add("item id", self._ids_from(question))
        elif are_verdicts and are_many and not any(map(self._could_tell_rows, self._grid.names)):
            self.number_items()

    def _numbers_rows(self, heading: str, question: str) -> bool:
        """Where each method is asked the same questions, an id that never recurs is no item's."""
        n_rows = len(self._grid.rows)
        conditions = [name for name in self._grid.names if names_a_condition(name)]
        is_unique = self._n_distinct(heading) == self._n_distinct(question, *conditions) == n_rows
        return is_unique and self._n_distinct(question) < MOSTLY * n_rows

    def _ids_from(self, question: str) -> list[str]:
        """`Which is true?` with two keys is two items."""
        texts = self._grid.cells(question)
        target = self.columns.get("target") or self._free(*TARGETS)
        keys = self._grid.cells(target) if target else [""] * len(texts)
        n_keys = Counter(text for text, key in set(zip(texts, keys, strict=True)) if key)
        return [
            text and hash_text(f"{text}\0{key}" if n_keys[text] > 1 else text)
            for text, key in zip(texts, keys, strict=True)
        ]

    def number_items(self) -> None:
        places = {at: place for group in self._groups() for place, at in enumerate(group, start=1)}
        self.columns["item"] = self._grid.add(ROW, (places[at] for at in sorted(places)))

    def _could_tell_rows(self, heading: str) -> bool:
        """A column that names set-ups would be lost among rows that are numbered."""
        is_free = heading not in (
            self.columns.get(role) for role in ("model", "benchmark", "score")
        )
        return is_free and describes_items(heading) and self._varies(heading)

    def take_texts(self, score: str) -> None:
        self.take("input", *INPUTS)
        self.take("target", *TARGETS)
        self.take("output", *OUTPUTS)
        given = self._free(*ANSWERS)
        if "answer" in self.columns and "answer" not in self._terms.columns:
            role = self._role_of_answer(given, score)
            if role and role not in self.columns:
                self.columns[role] = self.columns.pop("answer")
            elif given:
                self.columns["answer"] = given
        if given and given not in self.columns.values():
            self.columns.setdefault("answer" if "output" in self.columns else "output", given)

    def take_spending(self) -> None:
        for role, names in SPENDING.items():
            for name in () if role in self.columns else names:
                heading = self._free(name) or self._nested(name)
                if heading and _are_amounts(self._grid.cells(heading)):
                    self.columns[role] = heading
                    break

    def _role_of_answer(self, given: str | None, score: str) -> str | None:
        """People head the key, the reply and what was extracted from it `answer`."""
        answers = self._grid.cells(self.columns["answer"])
        if "target" in self.columns:
            return "output"
        other = given or self.columns.get("output")
        if other is None:
            return None
        verdicts = [as_mark(cell) for cell in self._grid.cells(score)]
        rows = list(zip(answers, self._grid.cells(other), verdicts, strict=True))
        n_quoting = sum(len(answer) > len(text) and text in answer for answer, text, _ in rows)
        if n_quoting >= MOSTLY * len(rows):
            return "output"
        n_deciding = sum((answer == text) == (v in ("1", "1.0")) for answer, text, v in rows)
        is_ever_equal = any(answer == text for answer, text, _ in rows)
        return "target" if is_ever_equal and n_deciding >= MOSTLY * len(rows) else None

    def _nested(self, name: str) -> str | None:
        if "." not in name or not self._grid.heading(name.partition(".")[0]):
            return None
        values = [evaluate(name, each) for each in self._grid.records]
        return self._grid.add(name, values) if any(values) else None

    def _free(self, *names: str) -> str | None:
        found = filter(None, map(self._grid.heading, names))
        return next((name for name in found if name not in self.columns.values()), None)

    def _groups(self) -> list[list[int]]:
        """The rows of each model, benchmark and metric."""
        roles = [role for role in ("model", "benchmark", "metric") if role in self.columns]
        columns = [self._grid.cells(self.columns[role]) for role in roles]
        groups = defaultdict(list)
        for at in range(len(self._grid.rows)):
            groups[tuple(cells[at] for cells in columns)].append(at)
        return list(groups.values())

    def _varies(self, heading: str) -> bool:
        cells = self._grid.cells(heading)
        return any(len({cells[at] for at in group}) > 1 for group in self._groups())

    def _is_unique(self, heading: str) -> bool:
        return self._varies(heading) and self._n_distinct(heading) * 2 > len(self._grid.rows)

    def _n_distinct(self, *headings: str) -> int:
        cells = list(zip(*map(self._grid.cells, headings), strict=True))
        return sum(len({cells[at] for at in group}) for group in self._groups())


def _are_amounts(cells: list[str]) -> bool:
    filled = {cell.removeprefix("$") for cell in cells if not is_blank(cell)}
    return bool(filled) and all(readings(cell) and cell[0] != "-" for cell in filled)
