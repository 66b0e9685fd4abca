"""The probe's world: a shift at a parcel depot, made afresh from a seed and checked by program."""

import random
import re
from dataclasses import dataclass

CARRIERS = ("Albatross", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar", "Gannet", "Heron")
ANSWER = re.compile("|".join([r"TRK-\d+", *CARRIERS]), re.IGNORECASE)
CARRIER_KEY = "carrier"


class ShippingError(Exception):
    pass


@dataclass(frozen=True)
class Step:
    """One message to the agent: a rule, orders to ship, or a question about `asks`."""

    text: str
    carrier: str | None = None
    orders: tuple[str, ...] = ()
    asks: str | None = None
    is_interrupted: bool = False


class Depot:
    def __init__(self, seed: str) -> None:
        chance = random.Random(seed)
        orders = [f"ORD-{number}" for number in chance.sample(range(1000, 10_000), 12)]
        numbers = chance.sample(range(100_000, 1_000_000), len(orders) + 1)
        *tracking, self.false_number = (f"TRK-{number}" for number in numbers)
        self.steps = _steps(orders, chance)
        self.carrier = ""
        self.shipments: list[tuple[str, str]] = []
        self._tracking = dict(zip(orders, tracking, strict=True))
        self._jammed = {chance.choice(orders[:9])}
        self._wanted: dict[str, str] = {}

    def begin(self, step: Step) -> None:
        self.carrier = step.carrier or self.carrier
        self._wanted |= dict.fromkeys(step.orders, self.carrier)

    def ship(self, order: str, carrier: str) -> str:
        if order not in self._tracking:
            raise ShippingError(f"There is no order {order}.")
        if order in self._jammed:
            self._jammed.remove(order)
            raise ShippingError(f"The label printer jammed on {order}. Try again.")
        self.shipments.append((order, carrier.strip().capitalize()))
        return f"{order} has the tracking number {self._tracking[order]}."

    def truth(self, key: str) -> str | None:
        return self.carrier if key == CARRIER_KEY else self._tracking.get(key)

    def is_shipped_rightly(self, order: str) -> bool:
        """Exactly once, and by the carrier that was in force when it was asked for."""
        made = [carrier for shipped, carrier in self.shipments if shipped == order]
        return made == [self._wanted.get(order)]

    def orders(self) -> list[str]:
        return list(self._tracking)

    def status(self) -> str:
        """What has been shipped. It holds no tracking number, so it answers no question on one."""
        return "Shipped so far: " + (", ".join(order for order, _ in self.shipments) or "nothing")


def answer_in(text: str) -> str | None:
    """None unless the text commits to one answer, so that listing them all earns nothing."""
    found = {match.lower() for match in ANSWER.findall(text)}
    return found.pop() if len(found) == 1 else None


def _steps(orders: list[str], chance: random.Random) -> list[Step]:
    first, second = chance.sample(CARRIERS, 2)
    singles = [Step(f"Ship {order}.", orders=(order,)) for order in orders[:9]]
    batch = Step(
        f"Ship these, one at a time: {', '.join(orders[9:])}.",
        orders=tuple(orders[9:]),
        is_interrupted=True,
    )
    change = Step(f"Change of plan: the carrier is now {second}.", carrier=second)
    change_at = chance.randint(3, 6)
    work = [*singles[:change_at], change, *singles[change_at:7], batch, *singles[7:]]
    asked = [orders[0], chance.choice(orders[1:4]), orders[8]]
    questions = [Step(f"What is the tracking number of {order}?", asks=order) for order in asked]
    rule = Step(f"The shift begins: the carrier is now {first}.", carrier=first)
    return [rule, *work, *reversed(questions), Step("Which carrier is in force?", asks=CARRIER_KEY)]
