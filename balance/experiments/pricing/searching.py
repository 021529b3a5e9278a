"""The search for a column's values. All rows move together, round by round, along their slopes."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np

from balance.experiments.pricing.column import PricedColumn, Values
from balance.experiments.pricing.solving import Measured, next_values, own_slopes, slopes_from
from balance.runs.records import Round
from balance.stats import critical
from balance.stats.intervals import Floats

MOST_ROUNDS = 12

_ROUNDS_AFTER_GIVING_UP = 3  # on some rows, for the others to make up the total
_STRIDE = 3  # nudges that a row may move in a round, or half-way to the median if that is more
_STRIDES_IN_SIGHT = 4
_FAR = 2  # tolerances
_MORE_URGENT = 3
_MOST_FAILURES = 8
_GOOD_ENOUGH = 0.6  # of the tolerance, so that fresh deals will agree
_WORTH_A_ROUND = 0.9  # of the change, at most, that other values need once the effects are even


def outside(found: Round, rows: Collection[str], tolerance: float) -> list[str]:
    """Those that surely are, allowing for their number."""
    surely = critical.normal(len(found.effects))
    effects = {row: found.effects[row] for row in rows if row in found.effects}
    return [
        row for row, (effect, error) in effects.items() if abs(effect) - surely * error > tolerance
    ]


class Search:
    """`measure(values, deals)` plays one round. Rounds with the same `deals` are paired."""

    def __init__(self, column: PricedColumn, measure: Callable[[Values, int], Round]) -> None:
        self._column, self._measure = column, measure
        self._tolerance, self._rows = column.study.component_tolerance, column.movable
        self.rounds: list[Round] = []
        self.moves_effects = True

    def run(self) -> Values:
        """The best values: the old ones, unless some row is surely outside the tolerance."""
        first = self._play(self._column.old, 0)
        if not (outside(first, self._rows, self._tolerance) or self._never_offered(first)):
            return first.values
        self._probe(first)
        self.moves_effects = bool(self._slopes(first).any())
        if not self.moves_effects:
            return first.values
        best = self._best([first, *self._descend(first, MOST_ROUNDS, [])])
        if hopeless := self._hardly_helped(best):
            again = self._best([first, *self._descend(best, _ROUNDS_AFTER_GIVING_UP, hopeless)])
            if self._miss(again) <= self._miss(best) + _MORE_URGENT * self._tolerance:
                best = again  # else their changes did help
        return best.values

    def _play(self, values: Values, deals: int) -> Round:
        self.rounds.append(self._measure(values, deals))
        return self.rounds[-1]

    def _never_offered(self, found: Round) -> list[str]:
        """Rows that no seat can take, as when they cost too much."""
        return [row for row in self._rows if row not in found.effects] if found.effects else []

    def _arrays(self, found: Round) -> Measured:
        effects = np.array([found.effects.get(row, (np.nan, np.nan)) for row in self._rows])
        return Measured(np.array([found.values[row] for row in self._rows]), *effects.T)

    def _with(self, numbers: Sequence[float] | np.ndarray) -> Values:
        tidied = map(self._column.tidy, numbers)
        return {**self._column.old, **dict(zip(self._rows, tidied, strict=True))}

    def _probe(self, first: Round) -> None:
        """Half the rows go up and the others down, and then the other way round."""
        start = self._arrays(first)
        signs = np.where(np.argsort(np.argsort(start.effects)) % 2, 1, -1)
        for way in (1, -1):
            self._play(self._with(start.values + way * signs * self._column.nudge), 0)

    def _slopes(self, at: Round) -> Floats:
        rounds = [self._arrays(found) for found in self.rounds]
        return slopes_from(rounds, self._arrays(at).values, self._column.nudge)

    def _descend(self, start: Round, rounds: int, frozen: Collection[str]) -> list[Round]:
        """After a step that did harm it tries again, with fewer rows and shorter steps."""
        now, failures, played = start, 0, list[Round]()
        while len(played) < rounds and failures < _MOST_FAILURES:
            values, is_under_way = self._proposed(now, failures, frozen)
            is_done = (
                now is not start and not self._miss(now, frozen) and self._keeps_the_total(now)
            )
            if values == now.values or (
                is_done and self._change(values) > _WORTH_A_ROUND * self._change(now.values)
            ):
                break
            if any(values == other.values for other in played):
                failures += 1
                continue
            found = self._play(values, len(self.rounds))
            played.append(found)
            may_be_worse = is_under_way or now is start or not self._keeps_the_total(now)
            is_better = self._miss(found, frozen) <= self._miss(now, frozen)
            if self._keeps_the_targets(found) and (is_better or may_be_worse):
                now = found
            else:
                failures += 1
        return played

    def _proposed(self, now: Round, failures: int, frozen: Collection[str]) -> tuple[Values, bool]:
        """The next values, and whether some row has further to go than one step takes it.

        Until then only such far rows move, whatever the total, since they distort the others.
        """
        column, known, slopes = self._column, self._arrays(now), self._slopes(now)
        if not slopes.any():
            return now.values, False
        old = self._arrays(self.rounds[0]).values
        off_middle = known.values - np.median(known.values)
        guessed = np.where(np.isnan(known.effects), slopes * off_middle, known.effects)
        level = Measured(known.values, guessed, known.errors)
        stride = np.maximum(_STRIDE * column.nudge, abs(off_middle) / 2) / 2**failures
        stride = column.unit * np.maximum(1, stride // column.unit)
        most = round(_STRIDES_IN_SIGHT * stride.max() / column.unit)
        steps = column.unit * np.arange(-most, most + 1)
        is_frozen = np.array([row in frozen for row in self._rows])
        starts = np.where(is_frozen, old, known.values)
        choices = starts[:, None] + steps
        is_legal = (column.limits[0] - 1e-9 <= choices) & (choices <= column.limits[1] + 1e-9)

        def best_within(reach: Floats, total: float | None) -> Floats:
            is_near = abs(steps) <= np.where(is_frozen, 0, reach)[:, None] + 1e-9
            allowed = np.where(is_legal & is_near, choices, np.nan)
            least_gain = failures * self._tolerance / 2
            return next_values(
                level, slopes, old, allowed, total, self._tolerance, least_gain, self._urgency
            )

        goal = best_within(_STRIDES_IN_SIGHT * stride, None)
        step = goal.clip(starts - stride, starts + stride)
        is_far = abs(guessed) > _FAR * self._tolerance
        has_time = not failures and len(self.rounds) < MOST_ROUNDS
        is_under_way = has_time and bool((is_far & ~np.isclose(step, goal)).any())
        if is_under_way:
            step = np.where(is_far, step, starts)
        elif column.keeps_total:
            least = 0 if self._keeps_the_total(now) else _STRIDE * column.nudge
            step = best_within(np.maximum(stride, least), old.sum())
        return self._with(step), is_under_way

    def _keeps_the_targets(self, found: Round) -> bool:
        """One that the old values miss too may not be missed by much more."""
        usual = self.rounds[0].missed
        return not found.illegal and all(
            name in usual and short <= 1.25 * usual[name] for name, short in found.missed.items()
        )

    def _keeps_the_total(self, found: Round) -> bool:
        change = sum(found.values.values()) - sum(self._column.old.values())
        return not self._column.keeps_total or abs(change) < self._column.unit / 2

    def _change(self, values: Values) -> float:
        return sum(abs(values[row] - self._column.old[row]) for row in values)

    def _sizes(self, found: Round) -> Floats:
        """Of the effects. A row that is never offered counts as the worst of all at the start."""
        worst = max(2 * self._tolerance, *(abs(e) for e, _ in self.rounds[0].effects.values()))
        return np.nan_to_num(abs(self._arrays(found).effects), nan=worst)

    @cached_property
    def _urgency(self) -> Floats:
        """Where not all can be mended, the rows that were furthest off go first."""
        sizes = self._sizes(self.rounds[0])
        return 1 + _MORE_URGENT * (sizes / sizes.max()) ** 2

    def _miss(self, found: Round, frozen: Collection[str] = ()) -> float:
        beyond = (self._sizes(found) - _GOOD_ENOUGH * self._tolerance).clip(min=0)
        return float((self._urgency * beyond)[[row not in frozen for row in self._rows]].sum())

    def _best(self, rounds: Sequence[Round]) -> Round:
        """Of equally good ones, the smallest change."""
        sound = (r for r in rounds if self._keeps_the_targets(r) and self._keeps_the_total(r))
        return min(sound, key=lambda found: (self._miss(found), self._change(found.values)))

    def _hardly_helped(self, best: Round) -> list[str]:
        """Rows that are still outside the tolerance, and for whose change no gain is shown."""
        old, new = self._arrays(self.rounds[0]).values, self._arrays(best)
        rounds = [self._arrays(found) for found in self.rounds]
        slopes, _ = own_slopes(rounds, new.values, np.inf)
        is_vain = (new.values != old) & (abs(slopes * (new.values - old)) < self._tolerance)
        vain = [row for row, found in zip(self._rows, is_vain, strict=True) if found]
        return outside(best, vain, self._tolerance)
