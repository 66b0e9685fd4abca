"""Attempts: scores from `per_instance_stats.json`, and content from `scenario_state.json`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import PurePath
from typing import Any, NamedTuple

import msgspec

from scorelake.readers.formats.helm.spec import Adapter
from scorelake.readers.formats.helm.stats import Stat, unperturbed
from scorelake.readers.item_fields import item_fields
from scorelake.readers.text_hashes import pairing_hash, trimmed_hash
from scorelake.readers.transcripts import first_key, last_said_by, other_keys
from scorelake.readers.trees import as_tree
from scorelake.readers.values import MOST_COUNTED, Count, finite, time_from_unix
from scorelake.schemas import Attempt, AttemptText, ItemField, Outcome, fingerprint, hash_text

JOINT = "multiple_choice_joint"
WRITES_NOTHING = ("multiple_choice_separate", "ranking", "language_modeling")
"""These methods only ask for the likelihood of a given text."""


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
    split: Any = None
    sub_split: Any = None
    extra_data: Any = None


class Completion(Text):
    logprob: Any = None


class Reply(msgspec.Struct):
    success: bool = True
    completions: list[Completion] = []
    request_datetime: float | None = None


class Request(msgspec.Struct):
    instance: Instance
    train_trial_index: Count = 0
    request: dict[str, Any] = {}
    result: Reply | None = None
    num_train_instances: int | None = None
    prompt_truncated: bool = False
    output_mapping: Any = None
    """The options by their letters."""


class ScenarioState(msgspec.Struct):
    request_states: list[Request] = []
    adapter_spec: Any = None

    @property
    def started_at(self) -> datetime | None:
        replies = (request.result for request in self.request_states if request.result)
        times = (time_from_unix(reply.request_datetime) for reply in replies)
        return min(filter(None, times), default=None)


class Logged(NamedTuple):
    items: list[Attempt]
    """One for each instance and trial, under no metric."""
    by_metric: dict[str, list[Attempt]]


def attempts_of(
    instances: Sequence[InstanceStats], state: ScenarioState, adapter: Adapter, keeps_text: bool
) -> Logged:
    """An instance has one entry for each of the run's metric classes."""
    requests = defaultdict(list)
    for request in state.request_states:
        if request.instance.id is not None and not request.instance.perturbation:
            requests[request.instance.id, request.train_trial_index].append(request)
    stats: dict[tuple[str, int], list[Stat]] = defaultdict(list)
    for entry in instances:
        if not entry.perturbation:
            stats[entry.instance_id, entry.train_trial_index] += unperturbed(entry.stats)

    logged = Logged([], defaultdict(list))
    for item_id, trial in stats or list(requests):
        found = stats.get((item_id, trial), [])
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
        item = _with_content(item, requests[item_id, trial], adapter)
        if own := requests[item_id, trial]:
            text = _text(own[0], measures.get("predicted_index"), adapter, state)
            item = item.replace(fields=_fields(own[0].instance, text))
            item = item.replace(text=text) if keeps_text else item
        logged.items.append(item)
        for metric, mean in {stat.name.metric: stat.mean for stat in found}.items():
            logged.by_metric[metric].append(item.replace(metric=metric, value=finite(mean)))
    return logged


def _outcome(
    requests: Sequence[Request], measures: Mapping[str, float | None], adapter: Adapter
) -> Outcome:
    if any(request.result and not request.result.success for request in requests):
        return Outcome.ERROR
    # Multiple choice asks for a token or so, and so always stops at the limit.
    is_cut = adapter.method == "generation" and measures.get("finish_reason_length")
    return Outcome.TRUNCATED if is_cut else Outcome.SCORED


def _with_content(item: Attempt, requests: Sequence[Request], adapter: Adapter) -> Attempt:
    if not requests:
        return item
    instance, reply = requests[0].instance, requests[0].result
    question = msgspec.structs.astuple(instance.input)
    target = [(each.output.text, "correct" in each.tags) for each in instance.references]
    # With a request for each option, the answer lies in likelihoods and not in text.
    replies = [each.text for each in reply.completions] if reply and len(requests) == 1 else []
    answers = [text for text, is_correct in target if is_correct]
    text = "" if instance.input.multimedia_content else instance.input.text
    posed = f"{adapter.input_prefix}{text}{adapter.input_suffix}{adapter.output_prefix}"
    lists_options = adapter.method.startswith(JOINT)
    return item.replace(
        item_hash=fingerprint(question, target),
        input_hash=fingerprint(question),
        target_hash=fingerprint(target),
        output_hash=fingerprint(replies) if replies else None,
        trimmed_hash=trimmed_hash(replies, fingerprint),
        prompt_hash=_prompt_hash(requests, adapter),
        bare_hash=pairing_hash(text, answers),
        posed_hash=pairing_hash(posed, answers) if text and not lists_options else None,
    )


def _text(
    request: Request, predicted_index: float | None, adapter: Adapter, state: ScenarioState
) -> AttemptText:
    asked, references = request.instance.input, request.instance.references
    question = asked.text or last_said_by("user", asked.messages)
    keys = [each.output.text for each in references if "correct" in each.tags]
    if adapter.method.startswith(WRITES_NOTHING):
        options = tuple(each.output.text for each in references)
        chosen = next((each for at, each in enumerate(options) if at == predicted_index), None)
        key = next(iter(keys), None)
        return AttemptText(question=question, options=options, target=key, answer=chosen)

    completions = request.result.completions if request.result else []
    likeliest = max(completions, key=lambda each: finite(each.logprob) or 0, default=None)
    reply = likeliest.text if likeliest else None
    by_letter = as_tree(request.output_mapping)
    letters = [letter for letter, option in by_letter.items() if option in keys]
    # With a pattern or a chain of thought, HELM searches the reply and does not log what it found.
    is_searched = as_tree(state.adapter_spec).get("output_mapping_pattern")
    answer = None
    if reply is not None and reply.strip() in by_letter:
        answer = reply.strip()
    elif reply is not None and by_letter and adapter.method == JOINT and not is_searched:
        answer = ""
    return AttemptText(
        question=question,
        options=tuple(map(str, by_letter.values())),
        target=first_key(letters or keys),
        other_targets=other_keys(letters or keys),
        reply=reply,
        answer=answer,
    )


def _fields(instance: Instance, text: AttemptText) -> tuple[ItemField, ...] | None:
    values = {"split": instance.split, "sub_split": instance.sub_split}
    references = (each.output.text for each in instance.references)
    texts = (text.question, text.target, text.reply, *references)
    return item_fields(as_tree(instance.extra_data) | values, texts) or None


def _prompt_hash(requests: Sequence[Request], adapter: Adapter) -> str | None:
    """None where the prompt says more about the model's window, or the trial, than the task."""
    if any(each.train_trial_index or _was_cut_to_fit(each, adapter) for each in requests):
        return None
    # A request for each option is in the options' order. Further trials only repeat requests.
    sent = dict.fromkeys(prompt for each in requests if (prompt := _sent(each)))
    return hash_text("\0".join(sent)) if sent else None


def _was_cut_to_fit(request: Request, adapter: Adapter) -> bool:
    n_sent, n_wanted = request.num_train_instances, adapter.max_train_instances or 0
    return request.prompt_truncated or (n_sent is not None and n_sent < n_wanted)


def _sent(request: Request) -> str | None:
    match request.request:
        case {"multimodal_prompt": {"media_objects": list(parts)}}:
            return fingerprint([_without_folder(part) for part in parts])
        case {"messages": [_, *_] as messages}:
            return fingerprint(messages)
        case {"prompt": str(prompt)}:
            return prompt
    return None


def _without_folder(part: object) -> object:
    if isinstance(part, dict) and isinstance(part.get("location"), str):
        return part | {"location": PurePath(part["location"]).name}
    return part


def _tokens(mean: float | None) -> int | None:
    return round(mean) if mean is not None and 0 <= mean <= MOST_COUNTED else None
