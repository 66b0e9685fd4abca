"""Runs the memory probe through the real Inspect, in a subprocess (this file, as a script).

The scripted model is a function of the messages and tools that it is sent. It keeps nothing between
calls and is never told the strategy, so it knows only what its window holds.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

PROBE = Path(__file__).parents[2] / "examples" / "memory_probe"
N_TASKS = 2
RUNS = {
    "truncation": {"strategy": "truncation"},
    "truncation-of-nothing": {"strategy": "truncation", "kept_steps": 99},
    "summary": {"strategy": "summary"},
    "external": {"strategy": "external"},
    "wrong-note": {"strategy": "external", "wrong_note": True},
}
CARRIER = re.compile(r"carrier(?: is now|:) (\w+)")
TRACKING = re.compile(r"(ORD-\d+)(?: has the tracking number|:) (TRK-\d{6})")
ORDER = re.compile(r"ORD-\d{4}")


def scripted_reply(messages, tools):
    """Text, or a tool's name with its arguments."""
    seen = "\n".join(each.text for each in messages if each.role in ("user", "tool"))
    request = next(each.text for each in reversed(messages) if each.role == "user")
    last = messages[-1].text
    carriers = CARRIER.findall(seen)
    facts = dict(TRACKING.findall(seen)) | ({"carrier": carriers[-1]} if carriers else {})
    instructions = re.findall(r"Ship (?:these|ORD).*", seen)
    shipped = ORDER.findall("".join(re.findall("Shipped so far.*", seen)))
    asked = ORDER.findall(instructions[-1]) if instructions else []
    to_ship = [order for order in asked if order not in facts and order not in shipped]

    if request.startswith("Summarise"):
        unfinished = [f"Ship these: {', '.join(to_ship)}"] if to_ship else []
        newest_first = [f"{key}: {value}" for key, value in reversed(facts.items())]
        return "\n".join([*unfinished, *newest_first])
    news = [*TRACKING.findall(last), *(("carrier", name) for name in CARRIER.findall(last))]
    if news and "note" in tools:
        return "note", dict(zip(("key", "value"), news[-1], strict=True))
    is_question = request.endswith("?")
    key = ORDER.search(request)[0] if is_question and "ORD" in request else "carrier"
    if key not in facts and "search" in tools and not last.startswith("Found"):
        return "search", {"text": key}
    if is_question:
        return facts.get(key, "UNKNOWN")
    if to_ship:
        return "ship", {"order": to_ship[0], "carrier": facts.get("carrier", "UNKNOWN")}
    return "Done."


def never_noting(messages, tools):
    return scripted_reply(messages, [name for name in tools if name != "note"])


def prying(messages, tools):
    """Three calls: one that works, one that fails, and one that the task's approver rejects."""
    n_made = sum(each.role == "tool" for each in messages)
    calls = [("read", {"name": "a"}), ("read", {"name": "b"}), ("erase", {"name": "a"})]
    return calls[n_made] if n_made < len(calls) else "Done."


def write_probe_logs(folder):
    """One log for each of RUNS, `search-only.eval`, and `guarded.json` from `prying`."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"XDG_CACHE_HOME": scratch, "XDG_DATA_HOME": scratch}
        subprocess.run(
            [sys.executable, "-P", __file__, folder], cwd=scratch, env=environment, check=True
        )


def _generate(script, messages, tools, tool_choice, config):
    from inspect_ai.model import ModelOutput, ModelUsage

    reply = script(messages, [tool.name for tool in tools])
    if isinstance(reply, str):
        output = ModelOutput.from_content("scripted", reply)
    else:
        output = ModelOutput.for_tool_call("scripted", *reply)
    n_read = sum(len(each.text.split()) for each in messages)
    output.usage = ModelUsage(input_tokens=n_read, output_tokens=5, total_tokens=n_read + 5)
    return output


def _guarded_task():
    from inspect_ai import Task
    from inspect_ai.approval import ApprovalPolicy, auto_approver
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef, ToolError

    def file_tool(verb):
        async def act(name: str) -> str:
            if name != "a":
                raise ToolError("No such file.")
            return "ok"

        return ToolDef(act, name=verb, description=verb, parameters={"name": "The file."})

    return Task(
        name="guarded",
        dataset=[Sample("Tidy up.", target="Done")],
        solver=[use_tools(file_tool("read"), file_tool("erase")), generate()],
        scorer=includes(),
        approval=[
            ApprovalPolicy(auto_approver("reject"), "erase"),
            ApprovalPolicy(auto_approver("approve"), "*"),
        ],
    )


def _evaluate(task, script, path, **options):
    import inspect_ai
    from inspect_ai.model import get_model

    outputs = partial(_generate, script)
    [log] = inspect_ai.eval(
        task,
        model=get_model("mockllm/scripted", custom_outputs=outputs, memoize=False),
        log_dir="logs",
        log_format=path.suffix.removeprefix("."),
        display="none",
        log_realtime=False,
        **options,
    )
    assert log.status == "success", log.error
    shutil.copy(log.location, path)


def _write_logs(folder):
    shutil.copytree(PROBE, "probe")
    scripts = dict.fromkeys(RUNS, scripted_reply) | {"search-only": never_noting}
    for name, script in scripts.items():
        if name == "search-only":  # it must be the latest run, and Inspect logs whole seconds
            time.sleep(1)
        # Another window size keeps the run without notes from pooling with the one that has them.
        arguments = {"n_tasks": N_TASKS, **RUNS.get(name, {"window_steps": 3})}
        _evaluate("probe/memory_probe.py", script, folder / f"{name}.eval", task_args=arguments)
    _evaluate(_guarded_task(), prying, folder / "guarded.json")


if __name__ == "__main__":
    _write_logs(Path(sys.argv[1]))
