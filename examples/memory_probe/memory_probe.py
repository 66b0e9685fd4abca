"""A probe of memory across context windows, for any model that can call tools.

inspect eval examples/memory_probe/memory_probe.py --model MODEL -T strategy=external
"""

from depot import Depot
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from shift import Shift
from strategies import ExternalMemory, Strategy, Summary, Truncation, log_event

STRATEGIES = (Truncation.name, Summary.name, ExternalMemory.name)
FAULTS = "faulty_orders"


@task
def memory_probe(
    strategy: str = "external",
    seed: int = 1,
    n_tasks: int = 20,
    window_steps: int = 4,
    kept_steps: int = 2,
    summary_characters: int = 160,
    wrong_note: bool = False,
) -> Task:
    if strategy not in STRATEGIES:
        raise ValueError(f"strategy must be one of {', '.join(STRATEGIES)}, not {strategy!r}.")
    if wrong_note and strategy != ExternalMemory.name:
        raise ValueError("wrong_note needs strategy=external, the only one that keeps notes.")
    if min(n_tasks, window_steps, summary_characters) < 1 or kept_steps < 0:
        raise ValueError("Sizes must be at least 1, and kept_steps at least 0.")
    samples = [Sample(f"Shift {seed}-{number}", id=number) for number in range(1, n_tasks + 1)]
    return Task(
        dataset=MemoryDataset(samples, name="depot"),
        solver=work_a_shift(strategy, window_steps, kept_steps, summary_characters, wrong_note),
        scorer=final_state(),
        version=f"1-seed{seed}-n{n_tasks}",  # other tasks are another revision, and say so
        config=GenerateConfig(parallel_tool_calls=False),  # or a batch could not be interrupted
        metadata={"context_strategy": strategy},
    )


@solver
def work_a_shift(
    strategy: str, window_steps: int, kept_steps: int, summary_characters: int, wrong_note: bool
) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        depot = Depot(seed=state.input_text)
        external = ExternalMemory(depot, state.messages)
        strategies: list[Strategy] = [Truncation(kept_steps), Summary(summary_characters), external]
        shift = Shift(state, depot, next(each for each in strategies if each.name == strategy))
        first_order = depot.orders()[0]
        try:
            for number, step in enumerate(depot.steps):
                if number and number % window_steps == 0:
                    await shift.switch_window()
                await shift.take(step)
                if wrong_note and first_order in step.orders:
                    external.add_note(first_order, depot.false_number)
        finally:  # a shift that a limit cuts short is still judged
            _check_orders(state, depot)
        return state

    return solve


def _check_orders(state: TaskState, depot: Depot) -> None:
    faulty = [order for order in depot.orders() if not depot.is_shipped_rightly(order)]
    for order in depot.orders():
        log_event("checkpoint", name=order, reached=order not in faulty)
    state.store.set(FAULTS, faulty)


@scorer(metrics=[accuracy(), stderr()])
def final_state() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        faulty = state.store.get(FAULTS)
        if faulty == []:
            return Score(value=CORRECT)
        return Score(
            value=INCORRECT, explanation=f"Not shipped once by the right carrier: {faulty}"
        )

    return score
