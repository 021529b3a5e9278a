"""Whether the code got slower, judged on calibrated figures of the same work."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from balance.benchmarking.figures import CALIBRATED, Measurement
from balance.errors import InputError

Outcome = Literal["within", "slower", "undecided"]

MAX_SLOWDOWN = 0.15
_LIKE_CROWDING = 1.15


@dataclass(frozen=True)
class Change:
    name: str
    slowdown: float  # the extra time for a game, as a share of the old time
    low: float
    high: float
    outcome: Outcome
    reason: str = ""  # why the verdict is undecided, if it is


def changes(old: Sequence[Measurement], new: Sequence[Measurement], limit: float) -> list[Change]:
    """Compare each calibrated figure that both benchmarks have."""
    before, after = ({figure.name: figure for figure in side} for side in (old, new))
    shared = (name for name in after if name in before and before[name].unit == CALIBRATED)
    return [_change(name, before, after, limit) for name in shared]


def unmatched(old: Sequence[Measurement], new: Sequence[Measurement]) -> list[str]:
    """List the new benchmark's work that the old one did not time."""
    before = {figure.name for figure in old}
    return [_work(f) for f in new if f.unit == CALIBRATED and f.name not in before]


def overall(found: Sequence[Change]) -> Outcome:
    outcomes = {change.outcome for change in found}
    return "slower" if "slower" in outcomes else "within" if outcomes == {"within"} else "undecided"


def check_limit(limit: float) -> None:
    if not 0 < limit < 10:
        raise InputError(f"--max-slowdown: {limit:g} is no share above 0; 0.15 means 15%")


def _change(
    name: str, before: Mapping[str, Measurement], after: Mapping[str, Measurement], limit: float
) -> Change:
    old, new = before[name], after[name]
    ratio, reach = new.value / old.value, 1 + math.hypot(old.noise, new.noise)
    low, high = ratio / reach - 1, ratio * reach - 1
    outcome: Outcome = "slower" if low > limit else "within" if high <= limit else "undecided"
    reason = "too noisy" if outcome == "undecided" else ""
    crowding = _slowdown_from_threads(_work(new), after) / _slowdown_from_threads(
        _work(old), before
    )
    if outcome == "slower" and crowding > _LIKE_CROWDING:
        outcome, reason = "undecided", "the threads had to share cores"
    if not old.checksum or old.checksum != new.checksum:
        outcome, reason = "undecided", "other games were played"
    return Change(_work(new), ratio - 1, low, high, outcome, reason)


def _slowdown_from_threads(work: str, figures: Mapping[str, Measurement]) -> float:
    """The calibration loop's time on the work's threads against one, up to a constant factor.

    A virtual machine's cores may come to share a real one. That slows a game with a large state
    more than it slows the loop, and for a whole benchmark, so no spread shows it.
    """
    try:
        several, one = (
            figures[f"{name}: game"].value / figures[f"{name}: calibrated"].value
            for name in (work, re.sub(r"\d+ threads$", "1 thread", work))
        )
    except KeyError:
        return math.nan
    return several / one


def _work(figure: Measurement) -> str:
    return figure.name.rpartition(": ")[0]
