"""Asset checks on the data's quality. They warn, and hold nothing back."""

from dataclasses import dataclass

import dagster as dg

from .names import Names

MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Watch:
    asset: str
    name: str
    description: str
    problems: str
    """A query that gives one line of text for each problem."""


def _findings(condition: str) -> str:
    return f"select concat_ws(': ', source_path, message) from findings where {condition}"


WATCHES = (
    Watch(
        "source_files",
        "every_file_was_read",
        "No file that looks like results was refused.",
        _findings("kind = 'refused_file'"),
    ),
    Watch(
        "completeness",
        "evaluation_record",
        "Great Expectations: no run leaves a field empty that its format can record.",
        _findings("kind = 'incomplete_record'"),
    ),
    Watch(
        "completeness",
        "record_values",
        "Great Expectations: the values in each run's record make sense.",
        _findings("kind = 'invalid_metadata'"),
    ),
    Watch(
        "runs",
        "no_run_is_set_aside",
        "Every run has a model, a benchmark, a usable score and the required fields.",
        _findings("kind = 'set_aside'"),
    ),
    Watch(
        "scores",
        "scores_match_their_items",
        "Reported scores are what their items give, and no items are missing.",
        _findings("kind in ('score_mismatch', 'missing_items')"),
    ),
    Watch(
        "drift",
        "drift_is_declared",
        "No benchmark, score or index changed under an unchanged version.",
        _findings("kind in ('undeclared_drift', 'index_edited')")
        + " union all select message from drift_alerts where is_undeclared",
    ),
    Watch(
        "indices",
        "every_index_was_worked_out",
        "Every index file names benchmarks that the lake holds and can scale.",
        _findings("kind = 'broken_index'"),
    ),
)


def quality_checks(names: Names) -> list[dg.AssetChecksDefinition]:
    return [_check(watch, names) for watch in WATCHES]


def _check(watch: Watch, names: Names) -> dg.AssetChecksDefinition:
    @dg.asset_check(
        asset=names.key(watch.asset),
        name=watch.name,
        description=watch.description,
        additional_deps=[names.key("findings")],
        required_resource_keys={names.resource},
    )
    def check(context: dg.AssetCheckExecutionContext) -> dg.AssetCheckResult:
        problems = names.build_in(context).draft.tables.column(watch.problems)
        return dg.AssetCheckResult(
            passed=not problems,
            severity=dg.AssetCheckSeverity.WARN,
            metadata={
                "n_problems": len(problems),
                "examples": dg.MetadataValue.json(problems[:MOST_EXAMPLES]),
            },
        )

    return check
