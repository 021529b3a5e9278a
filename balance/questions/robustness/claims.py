"""What a finding says, in a form that other bots can put to the test."""

import math
from dataclasses import dataclass
from typing import Literal

from balance.analysis.verdicts import FAIRNESS, JudgedTarget, is_often_capped
from balance.views import CellView, Fact

Status = Literal["holds", "fails", "undecided", "not counted"]


@dataclass(frozen=True)
class Claim:
    """The claim that a figure lies in a range."""

    fact: Fact
    text: str  # such as "the first seat is favoured"
    low: float = -math.inf
    high: float = math.inf
    is_singled_out: bool = False  # picked from many, so it needs the simultaneous interval


def claim_of(verdict: JudgedTarget, text: str) -> Claim:
    """Claim that a figure which meets or misses its target stays on its side of the limits."""
    target, fact = verdict.target, verdict.estimate
    least = -math.inf if target.min is None else target.min
    most = math.inf if target.max is None else target.max
    if verdict.outcome == "missed":
        least, most = (most, math.inf) if fact.estimate > most else (-math.inf, least)
    return Claim(fact, text, least, most, is_singled_out=target.of == "*")


def status_in(cell: CellView, claim: Claim) -> Status:
    """Say whether the claim holds in a cell, fails there, or is open."""
    figure = cell.get(claim.fact.metric, claim.fact.of)
    is_void = cell.is_degenerate or is_often_capped(cell)
    if is_void and figure.metric.removesuffix("_change") in FAIRNESS:
        return "undecided"
    is_sure = claim.is_singled_out
    low, high = (figure.sure_low, figure.sure_high) if is_sure else (figure.low, figure.high)
    if low > claim.high or high < claim.low:
        return "fails"
    return "holds" if claim.low <= low and high <= claim.high else "undecided"
