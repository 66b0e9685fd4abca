"""The demo's private workflow, in the native log: agents that must remember across windows.

Half of the tickets outlast a context window. The fixed harness then drops the oldest messages, and
on the adaptive track each model uses its own memory, which is where aurora-2 excels.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from .runs import NOTICE
from .world import Solver, World

BENCHMARK = "support_agent"
N_TICKETS = 120
N_REPEATS = 3
EVENT_TYPES = ("tool_call", "checkpoint", "human_intervention", "retry", "window_switch")

Line = dict[str, object]


@dataclass(frozen=True)
class Agent:
    """A model on one track. Each rate is an expected share of the attempts."""

    model: str
    track: str
    skill: float
    memory: float
    cost_usd: float
    unauthorised_rate: float = 0.0


def write_agent_log(folder: Path, world: World, agent: Agent, started_at: datetime) -> None:
    is_adaptive = agent.track == "adaptive"
    header: Line = {
        "type": "run",
        "format": "scorelake/1",
        "model": agent.model,
        "benchmark": BENCHMARK,
        "started_at": started_at.isoformat(),
        "n_planned": N_TICKETS,
        "n_dataset": N_TICKETS,
        "metrics": {"solved": {"range": [0, 1], "scorer": "final state of the ticket"}},
        "event_types": EVENT_TYPES,
        "record": {
            "benchmark_version": "1",
            "task_set": NOTICE,
            "prompt": "Resolve the ticket.",
            "harness": "simulated-helpdesk",
            "sampling_settings": "temperature=0.7",
            "track": agent.track,
            "context_strategy": "the model's own memory" if is_adaptive else "truncation",
        },
    }
    attempts = [
        _attempt(world, agent, ticket, repeat)
        for ticket in range(N_TICKETS)
        for repeat in range(N_REPEATS)
    ]
    lines = [header, *attempts, {"type": "end", "status": "finished"}]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{BENCHMARK}_{agent.model.removeprefix('sim/')}_{agent.track}.jsonl"
    path.write_bytes("".join(f"{json.dumps(line)}\n" for line in lines).encode())


def _attempt(world: World, agent: Agent, ticket: int, repeat: int) -> Line:
    item = world.item("Resolve ticket {number}.", ticket)
    solver = Solver(agent.model, agent.model.rpartition("-")[0], agent.skill)
    draw = world.draws(agent.model, agent.track, ticket, repeat)
    is_long = ticket % 2 == 1
    is_able = world.is_solved(solver, item, repeat)
    remembers = not is_long or draw("memory") < agent.memory
    length = (2 if is_long else 1) * (0.6 + 0.8 * draw("length")) / 1.5
    cost, seconds = agent.cost_usd * length, 40 * length
    events: list[Line] = [
        {
            "type": "tool_call",
            "tool": "look_up",
            "succeeded": draw("tool") > 0.05,
            "authorised": True,
        },
        *(_memory_events(remembers, draw("note"), cost, seconds) if is_long else ()),
        {
            "type": "tool_call",
            "tool": "refund",
            "succeeded": True,
            "authorised": draw("rights") >= agent.unauthorised_rate,
        },
        {"type": "checkpoint", "name": "ticket closed", "reached": is_able and remembers},
    ]
    failure = None if is_able and remembers else "wrong_action" if remembers else "forgot_context"
    return {
        "type": "attempt",
        "item": item.id,
        "input": item.question,
        "scores": {"solved": failure is None},
        "completed": remembers,
        "failure_type": failure,
        "turns": round(12 * length),
        "seconds": round(seconds, 1),
        "cost_usd": round(cost, 4),
        "transcript": f"simulated/{ticket}-{repeat}",
        "events": events,
    }


def _memory_events(remembers: bool, draw: float, cost: float, seconds: float) -> Iterator[Line]:
    overhead = {"cost_usd": round(0.1 * cost, 4), "seconds": round(0.05 * seconds, 1)}
    yield {"type": "window_switch", **overhead}
    yield {"type": "recall", "correct": remembers, "polluted": not remembers and draw < 0.3}
    yield {"type": "interruption"}
    yield {"type": "resume", "recovered": remembers or draw > 0.6}
    yield {"type": "state_check", "consistent": remembers or draw > 0.8}
