"""One requirement, held against one measurement. Noise never decides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from scorelake.stats.estimates import Estimate

Layer = Literal["screen", "diagnose", "accept"]
Result = Literal["met", "failed", "open"]


@dataclass(frozen=True)
class Check:
    layer: Layer
    result: Result
    reason: str
    missing_run: str | None = None


@dataclass(frozen=True, kw_only=True)
class Limit:
    layer: Layer
    subject: str
    """What is measured, as it stands in a sentence."""
    bound: float
    is_floor: bool
    show: Callable[[float], str]

    def check(self, estimate: Estimate, where: str) -> Check:
        """Met or failed only where the whole interval lies on one side of the bound."""
        side = "at least" if self.is_floor else "at most"
        wanted = f"{side} {self.show(self.bound)} is required"
        found = f"{self.subject} is {self.show(estimate.value)}"
        if estimate.low is None or estimate.high is None:
            missing = f"Log item scores for {where}, or supply `n` or `stderr`."
            return Check(self.layer, "open", f"{found}, with no interval; {wanted}", missing)
        reason = f"{found} ({self.show(estimate.low)} to {self.show(estimate.high)}); {wanted}"
        ends_met = [self.is_met_by(end) for end in (estimate.low, estimate.high)]
        if all(ends_met) or not any(ends_met):
            return Check(self.layer, "met" if all(ends_met) else "failed", reason)
        return Check(self.layer, "open", reason, f"Run it on more items of {where}.")

    def is_met_by(self, value: float) -> bool:
        return value >= self.bound if self.is_floor else value <= self.bound
