"""Whether the code got slower, judged on calibrated figures of the same work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from balance.benchmarking.figures import CALIBRATED, Figure
from balance.errors import InputError

Outcome = Literal["within", "slower", "undecided"]

MAX_SLOWDOWN = 0.15


@dataclass(frozen=True)
class Change:
    name: str
    slowdown: float  # the extra time for a game, as a share of the old time
    low: float
    high: float
    outcome: Outcome
    reason: str = ""  # for an undecided one


def changes(old: Sequence[Figure], new: Sequence[Figure], limit: float) -> list[Change]:
    """For each calibrated figure that both have."""
    before = {figure.name: figure for figure in old if figure.unit == CALIBRATED}
    return [_change(before[figure.name], figure, limit) for figure in new if figure.name in before]


def unmatched(old: Sequence[Figure], new: Sequence[Figure]) -> list[str]:
    """The new work that has nothing to be compared with."""
    before = {figure.name for figure in old}
    return [_work(f) for f in new if f.unit == CALIBRATED and f.name not in before]


def overall(found: Sequence[Change]) -> Outcome:
    outcomes = {change.outcome for change in found}
    return "slower" if "slower" in outcomes else "within" if outcomes == {"within"} else "undecided"


def check_limit(limit: float) -> None:
    if not 0 < limit < 10:
        raise InputError(f"--max-slowdown: {limit:g} is no share above 0; 0.15 means 15%")


def _change(old: Figure, new: Figure, limit: float) -> Change:
    ratio, reach = new.value / old.value, 1 + math.hypot(old.noise, new.noise)
    low, high = ratio / reach - 1, ratio * reach - 1
    outcome: Outcome = "slower" if low > limit else "within" if high <= limit else "undecided"
    reason = "too noisy" if outcome == "undecided" else ""
    if not old.checksum or old.checksum != new.checksum:
        outcome, reason = "undecided", "other games were played"
    return Change(_work(new), ratio - 1, low, high, outcome, reason)


def _work(figure: Figure) -> str:
    return figure.name.rpartition(": ")[0]
