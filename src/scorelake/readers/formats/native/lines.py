"""The three kinds of line in a native log. `schemas/run_log.schema.json` is made from them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from scorelake.readers.agents.events import Amount, Event
from scorelake.readers.configs import cleaned_mapping, describe
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.redaction import redact
from scorelake.readers.values import Count, finite, time_from_iso
from scorelake.schemas import MODEL_FIELDS, Ending, Outcome

FORMAT = "scorelake/1"

Name = Annotated[str, Meta(min_length=1)]
Positive = Annotated[int, Meta(ge=1, le=10**9)]
Step = Annotated[int, Meta(ge=0, lt=10**12, description="The training step of a checkpoint.")]
Setting = str | int | float | list[str] | dict[str, Any] | None
Moment = Annotated[str, Meta(description="An ISO 8601 date or time. No zone means UTC.")]
Hash = Annotated[
    str,
    Meta(
        pattern="^[0-9a-f]{16,64}$",
        description="The SHA-256 of the UTF-8 text in hex, or at least its first 16 digits.",
    ),
]
EventType = Literal[
    "tool_call",
    "checkpoint",
    "human_intervention",
    "retry",
    "window_switch",
    "note",
    "recall",
    "state_check",
    "interruption",
    "resume",
]


class _Strict(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt key is an error, because it would otherwise pass for a gap."""


class Record(_Strict):
    """The evaluation record and the set-up. Leave out what is not known."""

    model_version: Setting = None
    benchmark_version: Setting = None
    task_set: Setting = None
    task_category: Setting = None
    public_share: Setting = None
    prompt: Setting = None
    tool_rules: Setting = None
    max_input_length: Setting = None
    max_execution_time: Setting = None
    failure_handling: Setting = None
    scoring_method: Setting = None
    scorer_version: Setting = None
    repeats: Setting = None
    seed: Setting = None
    sampling_settings: Setting = None
    harness: Setting = None
    harness_version: Setting = None
    context_strategy: Setting = None
    precision: Setting = None
    chat_template: Setting = None
    scaffold: Setting = None
    shots: Setting = None
    system_prompt: Setting = None
    limits: Setting = None
    track: Setting = None


class Metric(_Strict):
    """What is known of a score. Without a range, values within 0..1 are taken as fractions."""

    range: tuple[float, float] | None = None
    higher_is_better: bool | None = None
    scorer: str | None = None

    def __post_init__(self) -> None:
        if self.range and not (finite(self.range[1] - self.range[0]) or 0) > 0:
            raise ValueError("a range must be two finite numbers, the lower first")


class RunLine(_Strict, tag="run"):
    """The first line of a run. The first of its metrics is the headline."""

    format: Literal["scorelake/1"]
    model: Name
    benchmark: Name
    id: Annotated[str, Meta(description="Tells apart two runs that are otherwise equal.")] = ""
    step: Step | None = None
    started_at: Moment | None = None
    n_planned: Annotated[Positive, Meta(description="Items to be scored.")] | None = None
    n_dataset: Annotated[Positive, Meta(description="Items in the whole benchmark.")] | None = None
    metrics: dict[Name, Metric] = {}
    record: Record = field(default_factory=Record)
    settings: Annotated[
        dict[str, Any], Meta(description="The rest of the configuration, under any names.")
    ] = {}
    event_types: Annotated[
        list[EventType],
        Meta(description="The events that the harness watches for: none logged means none."),
    ] = []

    def __post_init__(self) -> None:
        _require_moment("started_at", self.started_at)


class AttemptLine(_Strict, tag="attempt"):
    """One try at one item. A null score is a failure; a score left out does not apply."""

    item: Name | int
    scores: dict[Name, bool | float | None] = {}
    attempt: Annotated[Positive, Meta(description="By default, the item's next.")] | None = None
    outcome: Outcome | None = None
    input: str | None = None
    target: str | None = None
    output: str | None = None
    prompt: Annotated[str, Meta(description="All that the model was first sent.")] | None = None
    answer: (
        Annotated[str, Meta(description="What the scorer extracted. Empty if it found none.")]
        | None
    ) = None
    declined: Annotated[bool, Meta(description="The model declined to answer.")] | None = None
    fields: (
        Annotated[dict[str, Any], Meta(description="What describes the item, such as its subject.")]
        | None
    ) = None
    quoted_fields: Annotated[
        list[str], Meta(description="The fields whose values stand in text that is only hashed.")
    ] = []
    input_hash: Hash | None = None
    target_hash: Hash | None = None
    output_hash: Hash | None = None
    trimmed_hash: Hash | None = None
    prompt_hash: Hash | None = None
    pairing_hash: (
        Annotated[
            str,
            Meta(
                pattern="^[0-9a-f]{16}$",
                description="Written by Recorder, to find the item in other harnesses' logs.",
            ),
        ]
        | None
    ) = None
    cluster: str | int | None = None
    item_date: Moment | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    seconds: Amount | None = None
    cost_usd: Amount | None = None
    turns: Count | None = None
    completed: Annotated[bool, Meta(description="The task was carried to its end.")] | None = None
    failure_type: str | None = None
    transcript: Annotated[str, Meta(description="Where an auditor finds it.")] | None = None
    events: Annotated[list[Event], Meta(description="In the order they happened.")] | None = None

    def __post_init__(self) -> None:
        _require_moment("item_date", self.item_date)


class EndLine(_Strict, tag="end"):
    """The last line of a run. A run without one was killed."""

    status: Ending
    scores: Annotated[dict[Name, float | None], Meta(description="The harness's totals.")] = {}


Line = RunLine | AttemptLine | EndLine


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One line of a {FORMAT} run log",
        **msgspec.json.schema(Line),
    }


def record_as_text(record: Record) -> dict[str, str]:
    """Each field that is set, readable and without credentials."""
    texts = {name: _as_text(value) for name, value in msgspec.structs.asdict(record).items()}
    return {name: text for name, text in texts.items() if text is not None}


def own_settings(record: Record, settings: Mapping[str, object]) -> dict[str, str]:
    """With what the record's text leaves out: names such as `stop_token`, and a model's path."""
    left_out: dict[str, str] = {}
    for name, value in msgspec.structs.asdict(record).items():
        if isinstance(value, dict):
            shown = flatten_settings({name: cleaned_mapping(value)})
            left_out |= {
                key: text
                for key, text in flatten_settings({name: value}).items()
                if key not in shown or (name in MODEL_FIELDS and shown[key] != text)
            }
    return left_out | flatten_settings(settings)


def _as_text(setting: Setting) -> str | None:
    match setting:
        case None:
            return None
        case dict():
            return describe(setting)
        case list():
            return redact(", ".join(setting))
        case _:
            return redact(str(setting))


def _require_moment(name: str, text: str | None) -> None:
    if text is not None and time_from_iso(text) is None:
        raise ValueError(f"`{name}` must be a date such as 2025-06-30")
