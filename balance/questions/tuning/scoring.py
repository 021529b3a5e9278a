"""A candidate's loss, by the goals of the decision. It steers the search, and decides nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from balance.analysis.side_runs import by_skill
from balance.decision.readings import Reading
from balance.decision.table import Goal, Row
from balance.questions.tuning.present import Present
from balance.runs.manifest import Manifest
from balance.views import Fact, RunView

CANDIDATE = "candidate"  # the name of its variant
HOPE = 0.7  # the part of an interval by which a candidate may yet turn out better

_PRICE_OF_A_BREAK = 1000  # more than any gain elsewhere
_PRICE_OF_A_MISS = 1  # however narrow it is
_WORTH_OF_A_MOVE = 0.25  # at most, for all wanted changes together, so it never outweighs a miss
_PRICE_OF_CHANGE = 0.05  # of moving every dimension across its whole range
_PRICE_OF_A_WANTED_CHANGE = 1e-4  # there the size of the change only breaks ties


@dataclass(frozen=True)
class Score:
    """A candidate's score in the search. A smaller loss is better."""

    loss: float
    best_case: float
    misses: Mapping[str, float]  # the shortfall on each goal that is at stake or broken


def score_of(
    present: Present, manifest: Manifest, view: RunView, distance: float, share: float
) -> Score:
    """Score the candidate in `view`, which has played this share of the study's games."""
    cells, rows = by_skill(manifest, view), present.rows
    gauges = {gauge.goal.name: gauge for gauge in present.gauges}
    wanted = sum(row.goal.wants_a_change for row in rows)
    loss = best_case = distance * (_PRICE_OF_A_WANTED_CHANGE if wanted else _PRICE_OF_CHANGE)
    misses: dict[str, float] = {}
    for old in rows:
        goal, cell = old.goal, cells[CANDIDATE, old.players].get(old.skill)
        if not (cell and (new := gauges[goal.name].read(manifest, cell))):
            continue
        is_broken = _is_broken(old, new, is_final=share == 1) and not present.table.has_leeway(old)
        if not (is_broken or present.is_at_stake(old)):
            continue
        figure, hoped = new.figure, _hoped_for(goal, new.figure)
        misses[goal.name] = misses.get(goal.name, 0) + goal.shortfall(figure.estimate)
        sure = is_broken * _PRICE_OF_A_BREAK + bool(new.reason) * _PRICE_OF_A_MISS
        if present.table.is_required(old):
            # A goal is met only with the room that an interval over all games will need.
            loss += sure + max(map(goal.shortfall, _ends(figure, math.sqrt(share))))
            loss += _PRICE_OF_A_MISS * _is_outside(goal, figure.estimate)
            best_case += sure + goal.shortfall(hoped) + _PRICE_OF_A_MISS * _is_outside(goal, hoped)
        else:
            loss += sure + goal.shortfall(figure.estimate)
            best_case += sure + goal.shortfall(hoped)
        if goal.wants_a_change and figure.n:
            usual = present.view.cell(present.table.baseline.name, old.players)
            assert usual is not None
            level = usual.get(figure.metric.removesuffix("_change"), figure.of).estimate
            loss += _way_left(goal, figure.estimate, level) / wanted
            best_case += _way_left(goal, hoped, level) / wanted
    return Score(loss, best_case, misses)


def _is_broken(old: Row, new: Reading, is_final: bool) -> bool:
    """A goal that was met must still look met after all games. No other may get surely worse."""
    goal = old.goal
    if old.verdict == "met":
        looks_missed = bool(new.reason or goal.shortfall(new.figure.estimate))
        return new.verdict == "missed" or (is_final and looks_missed)
    before, after = ([*map(goal.shortfall, _ends(one.figure))] for one in (old, new))
    return new.verdict == "missed" and not goal.is_target and min(after) > max(before)


def _ends(figure: Fact, part: float = 1) -> list[float]:
    """Return the ends of this part of the interval. An open end stays at the estimate."""
    value, ends = figure.estimate, (figure.low, figure.high)
    return [value + part * (end - value) if math.isfinite(end) else value for end in ends]


def _hoped_for(goal: Goal, figure: Fact) -> float:
    low, high = _ends(figure, HOPE)
    if goal.min is None:
        return low
    return high if goal.max is None else min(max(low, goal.min), high)


def _is_outside(goal: Goal, value: float) -> bool:
    return bool(goal.shortfall(value)) or (goal.wants_a_change and not value)


def _way_left(goal: Goal, change: float, level: float) -> float:
    """Return a number above 0 that falls as a figure moves further the wanted way."""
    move = (change if goal.min is None else -change) / (abs(level) if abs(level) > 0 else 1)
    return _WORTH_OF_A_MOVE * (1 + move / (1 + abs(move))) / 2
