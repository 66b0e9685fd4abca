"""What a reply has that may go with its failure: a code fence, say, or its opening words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.schemas import Outcome

TRAIT = "trait"
OPENS, ENDS = "opens with", "ends with"
NO_ANSWER = "no answer"
OF_OUTCOME = {
    Outcome.ERROR: "error",
    Outcome.TIMEOUT: "timeout",
    Outcome.TRUNCATED: "cut off",
    Outcome.UNPARSED: NO_ANSWER,
}

MOST_WORDS = 3
LONGEST_PHRASE = 48
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Japanese and Chinese, in which each character is taken for a word."""
WORD = rf"[{UNSPACED}]|[^\s{UNSPACED}]{{1,{LONGEST_PHRASE // MOST_WORDS - 1}}}"
FIRST_WORDS = re.compile(f"( ?(?:{WORD}))?" * MOST_WORDS)
NEW_QUESTION = re.compile(r"\n(?:Question|Q|Problem|Human|User) ?\d*:")
THINKING = re.compile(r"<(think|thinking|thought|reasoning)>")
FEWEST_ROUNDS, SHORTEST_LOOP = 3, 90
SAMPLED_CHARACTERS = 100
FOREIGN_SHARE = 0.2


def traits_of(attempt: ItemAttempt) -> set[str]:
    """Words from the middle of a reply are not mined: they follow the question, and give junk."""
    traits = {OF_OUTCOME[attempt.outcome]} if attempt.outcome in OF_OUTCOME else set()
    text = attempt.text
    if text and text.answer == "":
        traits.add(NO_ANSWER)
    if text is None or text.reply is None:
        return traits
    reply = text.reply.strip()
    traits.update([name for name, is_in in OF_REPLY.items() if is_in(reply)])
    if text.question and _is_in_another_script(reply, text.question):
        traits.add("another script")
    traits.update([f'{OPENS} "{words}"' for words in _openings(reply[:LONGEST_PHRASE])])
    backwards = reply[: -LONGEST_PHRASE - 1 : -1]
    traits.update([f'{ENDS} "{words[::-1]}"' for words in _openings(backwards)])
    return traits


def is_mined(trait: str) -> bool:
    return trait.startswith((OPENS, ENDS))


def _openings(text: str) -> list[str]:
    found = FIRST_WORDS.match(" ".join(text.split(maxsplit=MOST_WORDS)[:MOST_WORDS]))
    return list(accumulate(filter(None, found.groups()))) if found else []


def _leaves_thinking_open(reply: str) -> bool:
    opened = THINKING.match(reply)
    return opened is not None and f"</{opened[1]}>" not in reply


def _ends_in_a_loop(reply: str) -> bool:
    """A model that loops goes on until it is cut off, so only the end is looked at."""
    last = reply[-SHORTEST_LOOP // FEWEST_ROUNDS :]
    before = reply.rfind(last, 0, -1)
    if before < 0 or len(reply) < SHORTEST_LOOP:
        return False
    period = len(reply) - len(last) - before
    span = max(FEWEST_ROUNDS * period, SHORTEST_LOOP)
    return span <= len(reply) and reply.endswith(reply[-span:-period])


def _is_in_another_script(reply: str, question: str) -> bool:
    if not reply or (reply.isascii() and question.isascii()):
        return False
    sample = reply[:: 1 + len(reply) // SAMPLED_CHARACTERS]
    written = list(filter(None, map(_script, sample)))
    asked_in = set(map(_script, set(question)))
    n_foreign = sum(script not in asked_in for script in written)
    return n_foreign > max(1, FOREIGN_SHARE * len(written))


@cache
def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""


OF_REPLY: dict[str, Callable[[str], object]] = {
    "empty": lambda reply: not reply,
    "code fence": lambda reply: "```" in reply,
    "unclosed thinking": _leaves_thinking_open,
    "loop": _ends_in_a_loop,
    "runs on": NEW_QUESTION.search,
}
