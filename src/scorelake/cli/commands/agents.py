from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import click

from scorelake.api.lake import Lake
from scorelake.cli.calling import calls
from scorelake.cli.options import benchmark_argument, format_option, model_option, top_option
from scorelake.cli.rows import print_records, say_how_many_more
from scorelake.cli.terminal import UNKNOWN, heading, interval, say, shown, table
from scorelake.results.agents import Agent, AgentReport
from scorelake.sentences.agents import MEMORY_UNTESTED, about_agents, about_failures, about_memory
from scorelake.wording import MOST_NAMES, checkpoint_name, listing

Named = Mapping[str, Agent]
Columns = Mapping[str, Callable[[Agent], str]]

CONDUCT: Columns = {
    "attempts": lambda each: _figure(each.n_attempts),
    "solved": lambda each: _figure(each.n_solved),
    "completed": lambda each: shown(each.completion_rate),
    "missed": lambda each: _figure(each.n_checkpoints_missed),
    "tools ok": lambda each: shown(each.tool_call_success),
    "unauthorised": lambda each: _unauthorised(each),
    "helped": lambda each: _figure(each.n_interventions),
}
EFFORT: Columns = {
    "turns": lambda each: _figure(each.mean_turns, 1),
    "retries": lambda each: _figure(each.n_retries),
    "seconds": lambda each: _figure(each.mean_seconds, 1),
    "p95": lambda each: _figure(each.p95_seconds, 1),
    "tokens": lambda each: _tokens(each),
    "$ each": lambda each: _figure(each.mean_cost_usd, 4),
    "$ a solve": lambda each: _figure(each.cost_per_solved_usd, 4),
}


@click.command("agents")
@benchmark_argument
@model_option
@top_option(20)
@format_option()
@calls(Lake.agents)
def command(found: AgentReport, model: str | None, top: int | None, output: str) -> None:
    """Show how agents worked: completion, tool calls, cost per solved task, and memory.

    \b
    Example:
      scorelake agents --model acme-2
    """
    if output != "table":
        print_records(output, "agent_metrics", found.agents)
        return
    say(about_agents(found.agents))
    if not found.agents:
        return
    named = _named(found.agents)
    listed = dict(list(named.items())[:top])
    _show("Conduct (Missed: checkpoints; Helped: human interventions)", CONDUCT, listed)
    _show("Effort per attempt (Retries: in all)", EFFORT, listed)
    say_how_many_more(named, top)
    _show_notes(listed)
    _show_memory(listed, named, is_one_model=bool(model))


def _named(found: Sequence[Agent]) -> Named:
    """Each row under the first of its names that no other row could have."""

    def names(each: Agent) -> list[str]:
        plain = f"{checkpoint_name(each.model, each.step)} on {each.benchmark}"
        details = [each.track, each.context_strategy, each.benchmark_version]
        known = [f"{plain} ({detail})" for detail in details if detail]
        run = f"run {each.run_ids[0][:8]}"
        return [plain, *known, f"{plain} ({', '.join(filter(None, [each.context_strategy, run]))})"]

    uses = Counter(name for each in found for name in set(names(each)))
    return {min(names(each), key=uses.__getitem__): each for each in found}


def _show(title: str, columns: Columns, named: Named) -> None:
    heading(title)
    rows = [[name, *(cell(each) for cell in columns.values())] for name, each in named.items()]
    table(["result", *columns], rows)


def _show_notes(named: Named) -> None:
    notes = {name: said for name, each in named.items() if (said := about_failures(each))}
    heading(f"Failures and gaps ({UNKNOWN} means not recorded for every attempt)")
    for name, said in notes.items():
        say(f"{name}: {said}.", first="  - ")
    if not notes:
        say("None logged.", first="  ")


def _show_memory(listed: Named, named: Named, is_one_model: bool) -> None:
    heading("Memory across context windows (pollution and overheads: lower is better)")
    scored = {name: each.memory_scores for name, each in listed.items() if each.tested_memory}
    is_in_full = is_one_model or len(scored) == 1
    for name, scores in scored.items():
        if not (scores and is_in_full):
            say(about_memory(name, scores), first="  ", rest="    ")
            continue
        say(name, first="  ")
        rows = [
            [one.metric, shown(one.value), interval(one.ci_low, one.ci_high), _figure(one.n_items)]
            for one in scores
        ]
        table(["metric", "score", "95% interval", "tasks"], rows, indent="    ")
    if any(scored.values()) and not is_in_full:
        say("--model NAME adds the intervals.", first="  ")
    for tested, verdict in MEMORY_UNTESTED.items():
        if names := [name for name, each in named.items() if each.tested_memory is tested]:
            say(f"{verdict}: {listing(names, max(len(listed), MOST_NAMES))}.", first="  ")


def _unauthorised(each: Agent) -> str:
    if each.n_unauthorised is None and each.n_unauthorised_seen:
        return f"at least {each.n_unauthorised_seen:,}"
    return _figure(each.n_unauthorised)


def _tokens(each: Agent) -> str:
    if each.mean_input_tokens is None or each.mean_output_tokens is None:
        return UNKNOWN
    return _figure(each.mean_input_tokens + each.mean_output_tokens)


def _figure(value: float | None, decimals: int = 0) -> str:
    return UNKNOWN if value is None else f"{value:,.{decimals}f}"
