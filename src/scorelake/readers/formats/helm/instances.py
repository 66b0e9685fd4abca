"""Attempts: scores from `per_instance_stats.json`, and content from `scenario_state.json`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec

from scorelake.readers.formats.helm.spec import Adapter
from scorelake.readers.formats.helm.stats import Stat, unperturbed
from scorelake.readers.item_checks import Count
from scorelake.readers.values import finite, time_from_unix
from scorelake.schemas import Attempt, Outcome, fingerprint


class InstanceStats(msgspec.Struct):
    instance_id: str
    stats: list[Stat]
    train_trial_index: Count = 0
    perturbation: Any = None


class Text(msgspec.Struct):
    text: str = ""


class Input(Text):
    multimedia_content: Any = None
    messages: Any = None


class Reference(msgspec.Struct):
    output: Text
    tags: list[str] = []


class Instance(msgspec.Struct):
    input: Input
    id: str | None = None
    references: list[Reference] = []
    perturbation: Any = None


class Reply(msgspec.Struct):
    success: bool = True
    completions: list[Text] = []
    request_datetime: float | None = None


class Request(msgspec.Struct):
    instance: Instance
    train_trial_index: int = 0
    result: Reply | None = None


class ScenarioState(msgspec.Struct):
    request_states: list[Request] = []

    @property
    def started_at(self) -> datetime | None:
        replies = (request.result for request in self.request_states if request.result)
        times = (time_from_unix(reply.request_datetime) for reply in replies)
        return min(filter(None, times), default=None)


def attempts_of(
    instances: Sequence[InstanceStats], state: ScenarioState, adapter: Adapter
) -> dict[str, list[Attempt]]:
    """By metric. An instance has one entry for each of the run's metric classes."""
    requests = defaultdict(list)
    for request in state.request_states:
        if not request.instance.perturbation:
            requests[request.instance.id, request.train_trial_index].append(request)
    stats: dict[tuple[str, int], list[Stat]] = defaultdict(list)
    for entry in instances:
        if not entry.perturbation:
            stats[entry.instance_id, entry.train_trial_index] += unperturbed(entry.stats)

    attempts = defaultdict(list)
    for (item_id, trial), found in stats.items():
        measures = {stat.name.name: finite(stat.mean) for stat in found}
        item = Attempt(
            item_id=item_id,
            metric="",
            value=None,
            outcome=_outcome(requests[item_id, trial], measures, adapter),
            attempt=trial + 1,
            input_tokens=_tokens(measures.get("num_prompt_tokens")),
            output_tokens=_tokens(measures.get("num_output_tokens")),
            seconds=measures.get("inference_runtime"),
        )
        item = _with_content(item, requests[item_id, trial])
        for metric, mean in {stat.name.metric: stat.mean for stat in found}.items():
            attempts[metric].append(item.replace(metric=metric, value=finite(mean)))
    return attempts


def _outcome(
    requests: Sequence[Request], measures: Mapping[str, float | None], adapter: Adapter
) -> Outcome:
    if any(request.result and not request.result.success for request in requests):
        return Outcome.ERROR
    # Multiple choice asks for a token or so, and so always stops at the limit.
    is_cut = adapter.method == "generation" and measures.get("finish_reason_length")
    return Outcome.TRUNCATED if is_cut else Outcome.SCORED


def _with_content(item: Attempt, requests: Sequence[Request]) -> Attempt:
    if not requests:
        return item
    instance, reply = requests[0].instance, requests[0].result
    question = msgspec.structs.astuple(instance.input)
    target = [(each.output.text, "correct" in each.tags) for each in instance.references]
    # With a request for each option, the answer lies in likelihoods and not in text.
    replies = [each.text for each in reply.completions] if reply and len(requests) == 1 else []
    return item.replace(
        item_hash=fingerprint(question, target),
        input_hash=fingerprint(question),
        target_hash=fingerprint(target),
        output_hash=fingerprint(replies) if replies else None,
    )


def _tokens(mean: float | None) -> int | None:
    return round(mean) if mean is not None and 0 <= mean < 2**53 else None
