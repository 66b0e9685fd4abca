"""Whether two runs were set the same task. What was sent decides, and the settings explain.

Revisions are formed by these rules, and `drift` and `compare` both report by them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from scorelake.analysis.changes import Change, PromptsDiffer
from scorelake.analysis.configuration import Configuration, known_changes, setting_changes
from scorelake.analysis.items import Items
from scorelake.analysis.matching import Matching
from scorelake.lake.tables import Tables
from scorelake.readers.roles import Role


class SentPrompts(Struct, frozen=True):
    """Of the common items whose prompts both runs log."""

    n_compared: int = 0
    n_different: int = 0
    prove_a_change: bool = False
    are_keys_equal: bool = True

    @property
    def are_equal(self) -> bool:
        return self.n_compared > 0 and not self.n_different and self.are_keys_equal


class Witness(NamedTuple):
    """A run that shows which prompts a revision sends in one context."""

    run_id: str
    prompts_vary: bool


def sent_prompts(
    old: Items, new: Items, matching: Matching, *, should_agree: bool, may_vary: bool
) -> SentPrompts:
    was, now = matching.common.T
    before, after = old.prompt[was], new.prompt[now]
    is_logged = (before > 0) & (after > 0)
    n_compared, n_different = int(is_logged.sum()), int((before != after)[is_logged].sum())
    is_unexplained = should_agree and (n_different == n_compared or not may_vary)
    are_keys_equal = bool((old.answer_key[was] == new.answer_key[now]).all())
    return SentPrompts(n_compared, n_different, n_different > 0 and is_unexplained, are_keys_equal)


def prompt_change(old: str | None, new: str | None, prompts: SentPrompts) -> list[Change]:
    """Between two templates."""
    if prompts.n_compared and not prompts.n_different:
        return []
    recorded = known_changes({"prompt": old}, {"prompt": new}, Role.TASK)
    if recorded or not prompts.prove_a_change:
        return recorded
    proof = PromptsDiffer(prompts.n_different, prompts.n_compared)
    return [Change("prompt", role=Role.TASK, proof=proof)]


def items_identify(tables: Tables, run_ids: list[str]) -> bool:
    """Whether these runs' items show which data they ran on. Mere positions do not."""
    telling = tables.column(
        """
        select run_id from attempts where run_id in (select unnest($run_ids::varchar[]))
        group by run_id
        having bool_and(
            coalesce(item_hash, input_hash) is not null or try_cast(item_id as bigint) is null
        )
        """,
        run_ids=run_ids,
    )
    return set(telling) == set(run_ids)


def argument_changes(old: Configuration, new: Configuration) -> list[Change]:
    """Those that make a variant. A default that moved is instead a change to the task itself."""
    passed = {*old.passed_arguments, *new.passed_arguments}
    changes = setting_changes(old, new, Role.TASK)
    return [_of_class("variant", change) for change in changes if change.field in passed]


def task_setting_changes(
    old: Configuration,
    new: Configuration,
    prompts: SentPrompts,
    are_items_known: Callable[[], bool],
) -> list[Change]:
    """Changes to the task and its scorer, without those that the items and prompts prove idle."""
    idle = {*old.passed_arguments, *new.passed_arguments}
    of_task = setting_changes(old, new, Role.TASK)
    of_items = {*old.of_items, *new.of_items}
    is_source_changed = any(change.field in of_items for change in of_task)
    if is_source_changed and (not (old.of_items and new.of_items) or are_items_known()):
        idle |= of_items
    if prompts.are_equal:  # an argument may act on what follows the prompt
        of_task = [change for change in of_task if change.field in new.default_arguments]
    return [
        *(_of_class("task", change) for change in of_task if change.field not in idle),
        *(_of_class("scorer", change) for change in setting_changes(old, new, Role.SCORER)),
    ]


def _of_class(field: str, change: Change) -> Change:
    return replace(change, field=field, setting=change.field)
