"""Inspect logs from Inspect's own writer, filled with renumbered copies of a real eval's samples.

The real eval runs on the mock model, so the samples have every event that Inspect records.
"""

import asyncio
import base64
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import inspect_ai
from inspect_ai._util import zipfile as inspect_zip
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalLog, EvalSample, condense_sample
from inspect_ai.log._recorders.eval import EvalRecorder
from inspect_ai.model import ChatMessage, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import Tool, tool

N_ORIGINALS = 20
"""A log of a multiple of this many samples has the accuracy that the real eval reported."""
SAMPLES_PER_FLUSH = 500
TURNS_PER_TRANSCRIPT = 100
RANDOM_BYTES_PER_TURN = 10_000


def write_short_samples(folder: Path, n_logs: int, samples_per_log: int) -> None:
    sums = [Sample(f"What is {n} + {n}?", target=str(2 * n)) for n in range(N_ORIGINALS)]
    task = inspect_ai.Task(sums, scorer=includes(), name="sums")
    original = _evaluate(task, lambda _: ModelOutput.from_content("model", "It is 12 or 30."))
    for number in range(n_logs):
        asyncio.run(_write_copies(original, folder, number, samples_per_log))


def write_transcripts(folder: Path, n_samples: int) -> None:
    """The tool returns random text, so a sample takes a megabyte on disk, and more unpacked."""
    task = inspect_ai.Task(
        [Sample("Read the whole archive.", target="done")],
        solver=[use_tools(_read_page()), generate()],
        scorer=includes(),
        name="archive",
    )
    asyncio.run(_write_copies(_evaluate(task, _agent_reply), folder, 0, n_samples))


@tool(name="read_page")
def _read_page() -> Tool:
    async def execute(page: int) -> str:
        """Read a page of the archive.

        Args:
            page: Its number.
        """
        return base64.b64encode(random.Random(page).randbytes(RANDOM_BYTES_PER_TURN)).decode()

    return execute


def _agent_reply(messages: list[ChatMessage]) -> ModelOutput:
    n_pages = sum(message.role == "tool" for message in messages)
    if n_pages < TURNS_PER_TRANSCRIPT:
        return ModelOutput.for_tool_call("model", "read_page", {"page": n_pages})
    return ModelOutput.from_content("model", "done")


def _evaluate(task: inspect_ai.Task, reply: Callable[[list[ChatMessage]], ModelOutput]) -> EvalLog:
    def respond(messages: list[ChatMessage], *_: object) -> ModelOutput:
        output = reply(messages)
        # Without a usage, the mock counts tokens with a tokeniser that it has to download.
        output.usage = ModelUsage(input_tokens=10, output_tokens=5, total_tokens=15)
        return output

    model = get_model("mockllm/model", custom_outputs=respond, memoize=False)
    with tempfile.TemporaryDirectory() as scratch:
        [log] = inspect_ai.eval(task, model, log_dir=scratch, display="none", log_realtime=False)
        if log.status != "success":
            raise RuntimeError(f"The mock eval failed: {log.error}")
        return inspect_ai.log.read_eval_log(log.location)


async def _write_copies(original: EvalLog, folder: Path, number: int, n_samples: int) -> None:
    """Drives the recorder as a running eval does. `write_eval_log` takes quadratic time."""
    inspect_zip._ZSTD_THREADS = 0  # starting threads for each small entry takes most of the time
    log = _header_of_copy(original, number, n_samples)
    samples = [_put_to(log.eval.model, condense_sample(each)) for each in original.samples]
    recorder = EvalRecorder(str(folder))
    await recorder.log_init(log.eval, str(folder / f"run-{number:03}.eval"), clean=True)
    await recorder.log_start(log.eval, log.plan)
    for position in range(n_samples):
        sample = _renumbered(samples[position % len(samples)], number, position + 1)
        await recorder.log_sample(log.eval, sample)
        if sample.id % SAMPLES_PER_FLUSH == 0:
            await recorder.write_buffered_samples(log.eval)
    await recorder.log_finish(log.eval, log.status, log.stats, log.results, None, header_only=True)


def _header_of_copy(original: EvalLog, number: int, n_samples: int) -> EvalLog:
    log = original.model_copy(update={"samples": None}).model_copy(deep=True)
    log.eval.model = f"mockllm/simulated-{number:03}"
    log.eval.eval_id = log.eval.task_id = log.eval.run_id = f"simulated{number:03}"
    log.eval.dataset.samples = n_samples
    log.eval.dataset.sample_ids = list(range(1, n_samples + 1))
    log.results.total_samples = log.results.completed_samples = n_samples
    return log


def _put_to(model: str, sample: EvalSample) -> EvalSample:
    """The reader hashes a prompt only if it went to the log's own model."""
    events = [
        event.model_copy(update={"model": model}) if event.event == "model" else event
        for event in sample.events
    ]
    return sample.model_copy(update={"events": events})


def _renumbered(sample: EvalSample, log_number: int, sample_id: int) -> EvalSample:
    changes = {
        "id": sample_id,
        "uuid": f"simulated-{log_number}-{sample_id}",
        "input": f"Question {sample_id}. {sample.input}",
    }
    return sample.model_copy(update=changes)
