"""What a sample asked, what the model replied, and what each scorer took for its answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Any

import msgspec

from scorelake.readers.formats.inspect.header import unnumbered
from scorelake.readers.formats.inspect.prompts import CONTENT, attached, decoded, posed_in
from scorelake.readers.formats.inspect.sample_shapes import (
    NO_ANSWER,
    NOTHING_TO_SCORE,
    Message,
    Output,
    Sample,
    Score,
)
from scorelake.readers.formats.inspect.transcript import Entry
from scorelake.schemas import AttemptText

MEDIA = ("image", "audio", "video", "document")
EXTRACTING_SCORERS = ("pattern", "answer", "choice")
"""They leave the answer out where they found none, and older releases give no reason."""
LETTERS = re.compile(r"[A-Z]([, ]*[A-Z])*")
OUTPUT = msgspec.json.Decoder(Output)


@dataclass(frozen=True)
class SampleText:
    shared: AttemptText
    """Without an answer."""
    answers: dict[str, str | None]
    """By scorer."""


def text_of(sample: Sample[Any]) -> SampleText:
    options = tuple(sample.choices or ())
    keys = _keys(sample)
    text = AttemptText(
        question=_question(sample),
        options=options,
        target=next(iter(keys), None),
        other_targets=keys[1:],
        reply=_reply(sample),
    )
    answers = {name: _answer(name, score) for name, score in (sample.scores or {}).items()}
    logged = SampleText(text, answers)
    try:
        return _as_shuffled(sample, logged) if options else logged
    except (msgspec.DecodeError, TypeError, ValueError):
        return logged  # a release with other messages


def _question(sample: Sample[Any]) -> str | None:
    """The user's last turn. What comes before it is instructions and examples."""
    messages = [Message("user", sample.input)] if isinstance(sample.input, str) else sample.input
    from_the_end = dropwhile(lambda each: each.role != "user", reversed(messages))
    asked = list(takewhile(lambda each: each.role == "user", from_the_end))[::-1] or messages
    return "\n".join(_readable(each.content, sample) for each in asked) or None


def _keys(sample: Sample[Any]) -> tuple[str, ...]:
    """Several options are all to be chosen. Of several other targets, any one will do."""
    targets = sample.targets
    positions = _positions(" ".join(targets), len(sample.choices or ()))
    if positions and not set(targets) & set(sample.choices or ()):
        return (_letters(positions),)
    return tuple(dict.fromkeys(each.strip() for each in targets if each.strip()))


def _reply(sample: Sample[Any]) -> str | None:
    """What an agent submits through a tool is only in the completion."""
    output = sample.output or Output()
    completion = output.completion if isinstance(output.completion, str) else ""
    if completion and sample.has_used_tools:
        return completion
    if (written := _written(output, sample)) is not None:
        return written or completion
    own = [turn for turn in sample.messages if turn.role == "assistant" and turn.source != "input"]
    if completion or not own:
        return completion or None
    try:
        return _readable(decoded(own[-1].content, CONTENT), sample)
    except msgspec.DecodeError:
        return None


def _written(output: Output, sample: Sample[Any]) -> str | None:
    message = output.first_choice.message
    return _readable(message.content, sample) if message else None


def _readable(content: str | Sequence[Any] | None, sample: Sample[Any]) -> str:
    """Reasoning blocks are left out, as they are from what a scorer is given."""
    attachments = sample.attachments or {}
    if isinstance(content, str):
        return attached(content, attachments)
    parts = (_part(each, attachments) for each in content or () if isinstance(each, dict))
    return "\n".join(part for part in parts if part is not None)


def _part(part: Mapping[str, Any], attachments: Mapping[str, Any]) -> str | None:
    if isinstance(part.get("text"), str):
        return attached(part["text"], attachments)
    return f"[{part['type']}]" if part.get("type") in MEDIA else None


def _answer(scorer: str, score: Score) -> str | None:
    if score.answer is not None:
        return str(score.answer)
    is_extracting = unnumbered(scorer) in EXTRACTING_SCORERS
    found_none = is_extracting or score.value == NO_ANSWER or score.reason in NOTHING_TO_SCORE
    return "" if found_none else None


def _as_shuffled(sample: Sample[Any], logged: SampleText) -> SampleText:
    """`multiple_choice(shuffle=True)` rewrites a sample as if it had not shuffled.

    Only the call to the model still shows the order that was seen, and the reply that was given.
    """
    options = logged.shared.options
    call = next((each for each in sample.events if each.event == "model"), None)
    order = _order_seen(sample, call, options) if call else []
    if not (call and order) or order == sorted(order):
        return logged
    reply = _written(decoded(call.output, OUTPUT), sample)
    is_rewritten = reply != logged.shared.reply

    def relettered(letters: str | None) -> str | None:
        positions = _positions(letters or "", len(options))
        return _letters([order.index(each) for each in positions]) if positions else letters

    text = msgspec.structs.replace(
        logged.shared,
        options=tuple(options[position] for position in order),
        target=relettered(logged.shared.target),
        reply=reply,
    )
    answers = {
        scorer: relettered(answer) if is_rewritten or unnumbered(scorer) == "choice" else answer
        for scorer, answer in logged.answers.items()
    }
    return SampleText(text, answers)


def _order_seen(sample: Sample[Any], call: Entry[Any], options: Sequence[str]) -> list[int]:
    """For each option that the prompt lists, its position in the sample. Empty if any is not."""
    posed = f"{posed_in(sample, call)}\n"
    start, order = posed.rfind("\nA) "), []
    longest_first = sorted(range(len(options)), key=lambda position: -len(options[position]))
    for seen in range(len(options)):
        lines = {at: f"\n{_letters([seen])}) {options[at]}" for at in longest_first}
        fitting = (at for at in lines if posed.startswith(f"{lines[at]}\n", start))
        position = next((at for at in fitting if at not in order), None)
        if position is None:
            return []
        order.append(position)
        start += len(lines[position])
    return order


def _positions(letters: str, n_options: int) -> list[int]:
    """Empty unless they are all letters of options."""
    if not LETTERS.fullmatch(letters.strip()):
        return []
    positions = [ord(letter) - ord("A") for letter in letters if letter.isalpha()]
    return positions if max(positions) < n_options else []


def _letters(positions: Sequence[int]) -> str:
    """As the `choice` scorer writes its answer."""
    return ", ".join(chr(ord("A") + position) for position in sorted(positions))
