"""One shape for every schema version, since a record's version label is not to be trusted."""

from typing import Any

import msgspec

from scorelake.readers.values import Count

OWN_SOURCE = "scorelake"
"""The `source_name` of exported records, which say more than the schema has fields for."""

Details = dict[str, Any] | None


class Source(msgspec.Struct):
    source_name: str | None = None
    source_type: str | None = None
    additional_details: Details = None


class Library(msgspec.Struct):
    name: str | None = None
    version: str | None = None


class Model(msgspec.Struct):
    id: str | None = None
    name: str | None = None
    inference_platform: str | None = None
    additional_details: Details = None


class Dataset(msgspec.Struct):
    dataset_name: str | None = None
    hf_repo: str | None = None
    hf_split: str | None = None
    samples_number: int | None = None
    sample_ids: list[Any] | None = None
    additional_details: Details = None


class Judge(msgspec.Struct):
    model_info: Model


class Judging(msgspec.Struct):
    judges: list[Judge] = []


class MetricConfig(msgspec.Struct):
    evaluation_description: str | None = None
    metric_name: str | None = None
    metric_unit: str | None = None
    lower_is_better: bool | None = None
    score_type: str | None = None
    has_unknown_level: bool | None = None
    min_score: float | str | None = None
    max_score: float | str | None = None
    llm_scoring: Judging | None = None
    additional_details: Details = None


class StandardError(msgspec.Struct):
    value: float | None = None


class Uncertainty(msgspec.Struct):
    standard_error: StandardError | None = None
    num_samples: Count | None = None


class Score(msgspec.Struct):
    score: float | None = None
    details: Details = None
    uncertainty: Uncertainty | None = None


class Result(msgspec.Struct):
    evaluation_name: str
    score_details: Score
    metric_config: MetricConfig = msgspec.field(default_factory=MetricConfig)
    evaluation_result_id: str | None = None
    evaluation_timestamp: str | float | None = None
    source_data: Dataset | list[str] | None = None
    generation_config: Details = None

    def detail(self, name: str) -> object:
        return (self.score_details.details or {}).get(name) or None


class ItemFile(msgspec.Struct):
    file_path: str | None = None
    hash_algorithm: str | None = None
    checksum: str | None = None


class Record(msgspec.Struct):
    model_info: Model
    evaluation_results: list[Result]
    evaluation_id: str = ""
    evaluation_timestamp: str | float | None = None
    source_metadata: Source = msgspec.field(default_factory=Source)
    eval_library: Library | None = None
    source_data: Dataset | list[str] | None = None
    detailed_evaluation_results: ItemFile | None = None

    @property
    def is_own(self) -> bool:
        return self.source_metadata.source_name == OWN_SOURCE

    @property
    def is_from_a_run(self) -> bool:
        return self.source_metadata.source_type == "evaluation_run"

    @property
    def converted_from(self) -> str | None:
        """The harness whose log was converted. A copy of a leaderboard has none."""
        return (self.source_metadata.source_name or "").lower() if self.is_from_a_run else None

    def dataset(self, result: Result) -> Dataset:
        """Until 0.2.0 the record named one dataset for all its results."""
        named = result.source_data or self.source_data
        return named if isinstance(named, Dataset) else Dataset()
