"""Whether a figure lies within its limits, outside them, or cannot be told yet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from balance.runs.manifest import Manifest, TargetInfo
from balance.views import CellView, Estimate, Fact

Outcome = Literal["met", "missed", "undecided"]

SEAT_TOLERANCE = TargetInfo(name="seat_gap", metric="seat_gap", of="", max=0.04)
SEAT_OUTCOMES = {"met": "within", "missed": "outside", "undecided": "undecided"}
# Where a figure lies with regard to its limit
SIDES = {"met": "within", "missed": "outside", "undecided": "undecided against"}
MOST_UNFINISHED = 0.01  # above this share of capped games, fairness is undecided
RANDOM_PLAY = "every choice is random"  # a reason for passing no verdict
# The first page may rest on more games and on other skills, so a finding says what it rests on.
OWN_GAMES = "on the study's own games"

_SEATS = ("seat_gap", "seat_win")
FAIRNESS = (*_SEATS, "bot_win", "bot_seat_win", "success", "team_win", "role_win")
_POWER = 2.0  # with twice the games that would just clear a limit, four runs in five clear it
_MOST_GAMES_NAMED = 10**9
_FEWEST_TO_EXTRAPOLATE = 100  # with fewer games, the estimate is mostly noise and will not stay
_FIRST_LOOK = 1_000  # the games that a run with too few is told to reach


@dataclass(frozen=True)
class JudgedTarget:
    target: TargetInfo
    of: str
    estimate: Fact
    outcome: Outcome
    games_needed: int | None = None  # further games, if the estimate were to stay where it is
    reason: str = ""  # why it is undecided, where more games would not help

    @property
    def name(self) -> str:
        return f"{self.target.metric}.{self.of}" if self.of else self.target.metric

    @property
    def limits(self) -> str:
        """The target's limits in words: `at most 4 percentage points`, `30 to 40`."""
        if self.target.change:
            by = abs(self.target.min or self.target.max or 0) * (100 if self.estimate.share else 1)
            return f"{self.target.change} by {by:g}" if by else self.target.change
        unit = "%" if self.estimate.share else ""
        if self.estimate.share and self.estimate.is_in_points:
            unit = " percentage points"
        low, high = (
            None if limit is None else f"{limit * (100 if unit else 1):g}"
            for limit in (self.target.min, self.target.max)
        )
        span = (
            f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
        )
        return span + unit

    @property
    def outlook(self) -> str:
        """What would decide an undecided verdict, in words."""
        if self.reason or self.outcome != "undecided":
            return self.reason
        if self.games_needed is None:
            return "it lies too close to the limit to say how many games would tell"
        return f"if it stays there, about {self.games_needed:,} more games will tell"


def is_often_capped(cell: CellView) -> bool:
    """Return whether so many games are capped that its fairness is undecided."""
    return cell.capped > MOST_UNFINISHED * cell.games


def caveat(verdict: JudgedTarget, cell: CellView) -> str:
    """Return a caveat on a verdict about seats, or "".

    Where one bot wins from any seat, the seats look fairer than they are.
    """
    unequal = any(win.is_above(cell.fair) for win in cell.all("bot_win").values())
    hides = verdict.target.metric in _SEATS and verdict.outcome != "missed" and not verdict.reason
    if unequal and hides:
        return "unequal bots hide a seat's effect, which self-play would show"
    return ""


def seat_tolerance(targets: Sequence[TargetInfo]) -> TargetInfo:
    stated = (
        target for target in targets if target.metric == "seat_gap" and target.max is not None
    )
    return next(stated, SEAT_TOLERANCE).model_copy(update={"min": None})


def seat_verdict(manifest: Manifest, cell: CellView, together: bool = False) -> JudgedTarget:
    """Judge a cell's seat gap against the study's tolerance. Random play cannot settle that."""
    verdict = next(judge(seat_tolerance(manifest.targets), cell, together))
    if manifest.is_random_play:
        return replace(verdict, outcome="undecided", games_needed=None, reason=RANDOM_PLAY)
    return verdict


def judge(target: TargetInfo, cell: CellView, together: bool = False) -> Iterator[JudgedTarget]:
    """Yield a target's verdict, or with `*` one for each member, on intervals that hold for all.

    `together` asks for the estimate's simultaneous interval in any case.
    """
    members = cell.all(target.metric) or _no_changes(target, cell)
    for of in members if target.of == "*" else [target.of]:
        if of not in members:
            continue  # a fifth seat, say, at four players
        estimate = members[of]
        each = together or target.of == "*"
        bounds = (estimate.sure_low, estimate.sure_high) if each else (estimate.low, estimate.high)
        is_on_fairness = target.metric.removesuffix("_change") in FAIRNESS
        if is_on_fairness and is_often_capped(cell):
            yield JudgedTarget(
                target, of, estimate, "undecided", reason="over 1% of games are capped"
            )
        elif is_on_fairness and cell.is_degenerate:
            yield JudgedTarget(target, of, estimate, "undecided", reason="the scores are all equal")
        elif target.metric == "seat_gap" and cell.outcome == "cooperative":
            reason = "the seats win together, so give a target for success"
            yield JudgedTarget(target, of, estimate, "undecided", reason=reason)
        elif target.metric in _SEATS and not cell.seats_are_comparable:
            reason = "the bots keep their seats, so a seat cannot be told from its bot"
            yield JudgedTarget(target, of, estimate, "undecided", reason=reason)
        elif not estimate.n:
            yield JudgedTarget(target, of, estimate, "undecided", reason="no game gave it a value")
        else:
            outcome = outcome_of(*bounds, target)
            needed = _games_needed(estimate, bounds, target, cell.games)
            yield JudgedTarget(
                target, of, estimate, outcome, needed if outcome == "undecided" else None
            )


def _no_changes(target: TargetInfo, cell: CellView) -> dict[str, Fact]:
    """Return the baseline's change from itself, for a target on a change."""
    levels = cell.all(target.metric.removesuffix("_change")) if target.change else {}
    return {
        of: replace(level.mapped(lambda _: 0.0), metric=target.metric, change=True)
        for of, level in levels.items()
    }


def outcome_of(low: float, high: float, target: TargetInfo) -> Outcome:
    least = -math.inf if target.min is None else target.min
    most = math.inf if target.max is None else target.max
    if target.change in ("lower", "higher"):  # no change at all does not meet these
        least, most = least or math.ulp(0), most or -math.ulp(0)
    if low > most or high < least:
        return "missed"
    within = (target.min is None or low >= least) and (target.max is None or high <= most)
    return "met" if within else "undecided"


def _games_needed(
    estimate: Estimate, bounds: tuple[float, float], target: TargetInfo, games: int
) -> int | None:
    """Estimate how many more games would decide a verdict.

    An interval narrows with the root of the games. The answer has two significant digits.
    """
    factor = 1.0
    for limit in (target.min, target.max):
        if limit is not None and not (bounds[0] > limit or bounds[1] < limit):
            distance = limit - estimate.estimate
            reach = (bounds[1] if distance > 0 else bounds[0]) - estimate.estimate
            factor = max(factor, (reach / distance) ** 2 if distance else math.inf)
            if math.isnan(reach):
                return max(100, games)
    needed = games * (_POWER * factor - 1)
    if games < _FEWEST_TO_EXTRAPOLATE:
        needed = max(needed, _FIRST_LOOK - games)
    if needed > _MOST_GAMES_NAMED:
        return None
    step = 10 ** max(1, math.floor(math.log10(needed)) - 1)
    return math.ceil(needed / step) * step


def shortfall(value: float, target: TargetInfo) -> float:
    """0 within the limits. A figure without a value is as far off as the limit is large."""
    if math.isnan(value):
        return 1.0
    beyond = [(target.min - value, target.min)] if target.min is not None else []
    beyond += [(value - target.max, target.max)] if target.max is not None else []
    return sum(distance / (abs(limit) or 1) for distance, limit in beyond if distance > 0)
