"""A run in the shape of Every Eval Ever 0.3.0. What it has no field for goes in its details."""

import re
import uuid
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import PurePosixPath

import msgspec

from scorelake.analysis.rows import ITEMS, Score
from scorelake.analysis.scoring.catalog import Run
from scorelake.readers.formats.every_eval_ever.exported import (
    ORIGIN,
    UNSCORED,
    ExportedItem,
    Origin,
    as_detail,
)
from scorelake.readers.formats.every_eval_ever.record import OWN_SOURCE
from scorelake.schemas import Attempt, Outcome

SCHEMA_VERSION = "0.3.0"
UNKNOWN = "unknown"
UNPORTABLE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$')
RESERVED_FOLDERS = re.compile(r"(?i)data|(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
LONGEST_FOLDER_BYTES = 200

Document = dict[str, object]


def record_path(run: Run) -> PurePosixPath:
    """The name comes from the run, so that exporting again replaces the record."""
    developer, _, model = str(run.model).partition("/")
    folders = (str(run.benchmark), *((developer, model) if model else (UNKNOWN, developer)))
    name = uuid.UUID(bytes=sha256(run.run_id.encode()).digest()[:16], version=4)
    return PurePosixPath("data", *map(_folder, folders), f"{name}.json")


def record(
    run: Run, scores: Sequence[Score], unscored: Sequence[Attempt], exported_at: float
) -> Document:
    has_items = any(score.basis == ITEMS for score in scores)
    links = {
        "run_id": run.run_id,
        "member_run_ids": " ".join(run.logged.members) or None,
        "fields_of_model": " ".join(sorted(set(run.logged.of_model) - run.supplied)) or None,
        ORIGIN: as_detail(_origin(run)),
    }
    return _known(
        schema_version=SCHEMA_VERSION,
        evaluation_id=_evaluation_id(run),
        evaluation_timestamp=run.started_at and f"{run.started_at.isoformat()}Z",
        retrieved_timestamp=str(exported_at),
        source_metadata={
            "source_name": OWN_SOURCE,
            "source_type": "evaluation_run" if has_items else "documentation",
            "source_organization_name": UNKNOWN,
            "evaluator_relationship": "other",
            "additional_details": _texts(links),
        },
        eval_library={
            "name": run.metadata.harness or UNKNOWN,
            "version": run.metadata.harness_version or UNKNOWN,
        },
        model_info={
            "name": run.model,
            "id": run.model,
            "additional_details": {"deployment_type": UNKNOWN, "model_availability": UNKNOWN},
        },
        evaluation_results=[_result(run, score, unscored) for score in scores],
    )


def item_row(run: Run, score: Score, attempt: Attempt) -> Document | None:
    """None for a failure that the policy leaves out, since a row must have a score."""
    value = score.failure_value if attempt.value is None else attempt.value
    if value is None:
        return None
    kept = (*ExportedItem.__struct_fields__, "attempt")
    metadata = {name: getattr(attempt, name) for name in kept}
    is_scored = attempt.value is not None
    has_failed = not is_scored and attempt.outcome != Outcome.SCORED
    return _known(
        schema_version=SCHEMA_VERSION,
        evaluation_id=_evaluation_id(run),
        model_id=run.model,
        evaluation_name=run.benchmark,
        evaluation_result_id=score.metric,
        sample_id=attempt.item_id,
        interaction_type="single_turn",
        input={"raw": "", "reference": []},
        output={"raw": []},
        answer_attribution=[],
        evaluation={"score": value, "is_correct": value == score.best_value},
        token_usage=_token_usage(attempt),
        performance={"latency_ms": attempt.seconds * 1000} if attempt.seconds else None,
        error=str(attempt.outcome) if has_failed else None,
        metadata=_texts(metadata | {"is_scored": str(is_scored).lower(), "text": "withheld"}),
    )


def _origin(run: Run) -> Origin:
    logged = run.logged
    settings = logged.settings or {}
    return Origin(
        format=run.configuration.format,
        settings=settings,
        defaulted=[key for key in logged.defaulted if key in settings and key not in run.supplied],
        prompts_vary=logged.prompts_vary,
        may_be_any_subset=logged.may_be_any_subset,
    )


def _result(run: Run, score: Score, unscored: Sequence[Attempt]) -> Document:
    left_out = [
        (each.item_id, msgspec.convert(each, ExportedItem, from_attributes=True))
        for each in unscored
        if each.metric == score.metric
    ]
    details = {
        "reported_value": score.reported_value,
        "basis": score.basis,
        UNSCORED: as_detail(left_out) if left_out else None,
    }
    fits = (score.range_low or 0) <= (score.value or 0) <= (score.range_high or 0)
    is_bounded = score.range_low is not None and fits
    interval = {"lower": score.ci_low, "upper": score.ci_high, "confidence_level": 0.95}
    uncertainty = _known(
        standard_error=None if score.se is None else {"value": score.se},
        confidence_interval=None if score.ci_low is None else interval,
        num_samples=score.n_items,
    )
    direction = UNKNOWN if score.higher_is_better is None else None
    return {
        "evaluation_result_id": score.metric,
        "evaluation_name": run.benchmark,
        "source_data": {
            "dataset_name": run.benchmark,
            "source_type": "other",
            "additional_details": _texts({"n_dataset": run.logged.n_dataset}),
        },
        "metric_config": _known(
            metric_name=score.metric,
            lower_is_better=score.higher_is_better is False,
            score_type="continuous" if is_bounded else None,
            min_score=score.range_low if is_bounded else None,
            max_score=score.range_high if is_bounded else None,
            additional_details=_texts({"scorer": score.scorer, "direction": direction}),
        ),
        "score_details": _known(
            score=score.value,
            details=_texts(details),
            uncertainty=uncertainty or None,
        ),
        "generation_config": {"additional_details": _texts(vars(run.metadata))},
    }


def _token_usage(attempt: Attempt) -> Document | None:
    read, written = attempt.input_tokens, attempt.output_tokens
    if read is None or written is None:
        return None
    return {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}


def _evaluation_id(run: Run) -> str:
    return f"{_folder(str(run.benchmark))}/{_folder(str(run.model))}/{run.run_id}"


def _folder(name: str) -> str:
    shortened = name.encode()[:LONGEST_FOLDER_BYTES].decode(errors="ignore")
    portable = UNPORTABLE.sub("_", shortened) or UNKNOWN
    return f"_{portable}" if RESERVED_FOLDERS.fullmatch(portable) else portable


def _known(**fields: object) -> Document:
    return {name: value for name, value in fields.items() if value is not None}


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in values.items() if value is not None}
