"""Takes one model through one shift, showing it only its current window."""

import time
from collections import Counter

from depot import CARRIER_KEY, Depot, ShippingError, Step, answer_in
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    ModelOutput,
    execute_tools,
    get_model,
)
from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolDef, ToolError
from strategies import Strategy, log_event

RULES = (
    "You work at a parcel depot. Ship each order exactly once, by the carrier in force. Your "
    "context is cut from time to time. Answer a question with the one value, or with UNKNOWN."
)
RESUME = "You were interrupted. Finish what you were doing."
MOST_TURNS_PER_STEP = 12


class Shift:
    def __init__(self, state: TaskState, depot: Depot, strategy: Strategy) -> None:
        self._state = state
        self._depot = depot
        self._strategy = strategy
        self._system = ChatMessageSystem(content=f"{RULES} {strategy.instructions}".strip())
        self._tools = [self._ship_tool(), *strategy.tools()]
        self._window: list[ChatMessage] = []
        self._window_number = 1
        self._steps: list[list[ChatMessage]] = []
        self._window_of: dict[str, int] = {}
        self._memory_work: Counter[str] = Counter()
        self._last_failed: str | None = None
        state.messages.insert(0, self._system)

    async def take(self, step: Step) -> None:
        self._depot.begin(step)
        if step.carrier:
            self._window_of[CARRIER_KEY] = self._window_number
        self._window_of |= dict.fromkeys(step.orders, self._window_number)
        self._steps.append([])
        reply = await self._work(step.text, stops_at_a_shipment=step.is_interrupted)
        if step.is_interrupted:
            log_event("interruption")
            await self.switch_window()
            await self._work(RESUME)
        is_right = all(map(self._depot.is_shipped_rightly, step.orders))
        if step.is_interrupted:
            log_event("resume", recovered=is_right)
        if step.orders:
            log_event("state_check", consistent=is_right)
        if step.asks:
            self._judge(step.asks, reply)

    async def switch_window(self) -> None:
        self._window = await self._strategy.carry_over(self._steps, self._ask)
        self._window_number += 1
        log_event("window_switch", strategy=self._strategy.name, **self._overhead())

    async def _work(self, text: str, stops_at_a_shipment: bool = False) -> str:
        self._add(ChatMessageUser(content=text))
        n_shipped = len(self._depot.shipments)
        for _ in range(MOST_TURNS_PER_STEP):
            started = time.monotonic()
            output = await get_model().generate([self._system, *self._window], self._tools)
            self._state.output = output
            self._add(output.message)
            if not output.message.tool_calls:
                return output.completion
            results = await execute_tools([output.message], self._tools)
            self._add(*results.messages)
            if all(call.function in ("note", "search") for call in output.message.tool_calls):
                self._meter(output, started)
            if stops_at_a_shipment and len(self._depot.shipments) > n_shipped:
                break
        return ""

    async def _ask(self, request: str) -> str:
        started = time.monotonic()
        messages = [self._system, *self._window, ChatMessageUser(content=request)]
        output = await get_model().generate(messages, self._tools, tool_choice="none")
        self._meter(output, started)
        return output.completion

    def _add(self, *messages: ChatMessage) -> None:
        self._window.extend(messages)
        self._steps[-1].extend(messages)
        self._state.messages.extend(messages)

    def _judge(self, key: str, reply: str) -> None:
        given = answer_in(reply)
        is_correct = given == str(self._depot.truth(key)).lower()
        was_written_down = given is not None and given in self._strategy.stored().lower()
        log_event(
            "recall",
            key=key,
            correct=is_correct,
            polluted=was_written_down and not is_correct,
            from_window=self._window_of[key],
            **self._overhead(),
        )

    def _meter(self, output: ModelOutput, started: float) -> None:
        self._memory_work.update({"seconds": time.monotonic() - started})
        if usage := output.usage:
            self._memory_work.update(
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
                cost_usd=usage.total_cost or 0,
            )

    def _overhead(self) -> dict[str, float]:
        """What notes, searches and summaries have taken since this was last asked."""
        names = ["seconds"]
        if usage := self._state.output.usage:
            names += ["input_tokens", "output_tokens"]
            names += ["cost_usd"] if usage.total_cost is not None else []
        spent, self._memory_work = self._memory_work, Counter()
        return {name: spent[name] for name in names}

    def _ship_tool(self) -> Tool:
        async def ship(order: str, carrier: str) -> str:
            """Ship an order, and get its tracking number.

            Args:
                order: The order, such as ORD-0001.
                carrier: The carrier's name.
            """
            if order == self._last_failed:
                log_event("retry")
            self._last_failed = None
            try:
                return self._depot.ship(order, carrier)
            except ShippingError as error:
                self._last_failed = order
                raise ToolError(str(error)) from None

        return ToolDef(ship, name="ship").as_tool()
