"""The search for a column's values. All rows move together, round by round, along their slopes."""

from collections.abc import Callable, Collection, Sequence
from statistics import NormalDist

import numpy as np

from balance.questions.pricing.column import PricedColumn, Values
from balance.questions.pricing.solving import Measured, next_values, slopes_from
from balance.runs.component_records import Round

MOST_ROUNDS = 10

_ROUNDS_AFTER_GIVING_UP = 3  # on some rows, for the others to make up the total
_STRIDE = 3  # nudges that a row may move in a round, or half-way to the median if that is more
_GOOD_ENOUGH = 0.6  # of the tolerance, so that fresh deals will agree
_WORTH_A_CHANGE = 0.75  # of a row's distance, at most, that may be left if it is to be changed


def outside(found: Round, rows: Collection[str], tolerance: float) -> list[str]:
    """Those that surely are, allowing for their number."""
    surely = NormalDist().inv_cdf(1 - 0.025 / max(1, len(found.effects)))
    effects = {row: found.effects[row] for row in rows if row in found.effects}
    return [
        row for row, (effect, error) in effects.items() if abs(effect) - surely * error > tolerance
    ]


class Search:
    """`measure(values, deals)` plays one round. Rounds with the same `deals` are paired."""

    def __init__(self, column: PricedColumn, measure: Callable[[Values, int], Round]) -> None:
        self._column, self._measure = column, measure
        self._tolerance, self._rows = column.study.component_tolerance, column.movable
        self._comparisons: list[tuple[Measured, Measured]] = []
        self.rounds: list[Round] = []
        self.moves_effects = True

    def run(self) -> Values:
        """The best values: the old ones, unless some row is surely outside the tolerance."""
        first = self._play(self._column.old, 0)
        if not (outside(first, self._rows, self._tolerance) or self._never_offered(first)):
            return first.values
        self._probe(first)
        self.moves_effects = bool(self._comparisons and slopes_from(self._comparisons).any())
        if not self.moves_effects:
            return first.values
        best = self._best([first, *self._descend(first, MOST_ROUNDS, [])])
        if hopeless := self._hardly_helped(first, best):
            best = self._best([first, *self._descend(best, _ROUNDS_AFTER_GIVING_UP, hopeless)])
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
        probes = [
            self._play(self._with(start.values + way * signs * self._column.nudge), 0)
            for way in (1, -1)
        ]
        legal = [self._arrays(probe) for probe in probes if not probe.illegal]
        if legal:
            self._comparisons.append((legal[0], legal[1] if legal[1:] else start))

    def _descend(self, start: Round, rounds: int, frozen: Collection[str]) -> list[Round]:
        """A step that breaks a target or the rules is tried again, half as long."""
        now, stride, played = start, 1.0, list[Round]()
        for _ in range(rounds):
            values = self._proposed(now, stride, frozen)
            if values == now.values or any(values == other.values for other in played):
                break
            found = self._play(values, len(self.rounds))
            played.append(found)
            if not found.illegal:
                self._comparisons.append((self._arrays(now), self._arrays(found)))
            if not self._keeps_the_targets(found):
                stride /= 2
                continue
            now = found
            if not self._miss(now, frozen) and self._keeps_the_total(now):
                break
        return played

    def _proposed(self, now: Round, stride: float, frozen: Collection[str]) -> Values:
        column, known, slopes = self._column, self._arrays(now), slopes_from(self._comparisons)
        if not slopes.any():
            return now.values
        old, middle = self._arrays(self.rounds[0]).values, np.median(known.values)
        guessed = np.where(np.isnan(known.effects), slopes * (known.values - middle), known.effects)
        reach = stride * np.maximum(_STRIDE * column.nudge, abs(known.values - middle) / 2)
        reach = np.maximum(reach, column.unit) + column.unit / 100
        most = int(reach.max() / column.unit)
        steps = column.unit * np.arange(-most, most + 1)
        is_frozen = np.array([row in frozen for row in self._rows])
        choices = np.where(is_frozen, old, known.values)[:, None] + steps
        is_allowed = abs(steps) <= np.where(is_frozen, 0, reach)[:, None]
        is_allowed &= (column.limits[0] - 1e-9 <= choices) & (choices <= column.limits[1] + 1e-9)
        total = old.sum() if column.keeps_total else None
        level = Measured(known.values, guessed, known.errors)
        return self._with(
            next_values(
                level, slopes, old, np.where(is_allowed, choices, np.nan), total, self._tolerance
            )
        )

    def _keeps_the_targets(self, found: Round) -> bool:
        """One that the old values miss too may not be missed by much more."""
        usual = self.rounds[0].missed
        return not found.illegal and all(
            name in usual and short <= 1.25 * usual[name] for name, short in found.missed.items()
        )

    def _keeps_the_total(self, found: Round) -> bool:
        change = sum(found.values.values()) - sum(self._column.old.values())
        return not self._column.keeps_total or abs(change) < self._column.unit / 2

    def _miss(self, found: Round, frozen: Collection[str] = ()) -> float:
        """A row that is never offered counts as the worst of all at the start."""
        worst = max(2 * self._tolerance, *(abs(e) for e, _ in self.rounds[0].effects.values()))
        effects = (found.effects.get(r, (worst, 0))[0] for r in self._rows if r not in frozen)
        return sum(max(0.0, abs(effect) - _GOOD_ENOUGH * self._tolerance) for effect in effects)

    def _best(self, rounds: Sequence[Round]) -> Round:
        """Of equally good ones, the earliest."""
        sound = (r for r in rounds if self._keeps_the_targets(r) and self._keeps_the_total(r))
        return min(sound, key=self._miss)

    def _hardly_helped(self, first: Round, best: Round) -> list[str]:
        changed = [row for row in first.effects if first.values.get(row) != best.values.get(row)]
        return [
            row
            for row in outside(best, outside(first, changed, self._tolerance), self._tolerance)
            if best.effects[row][0] / first.effects[row][0] > _WORTH_A_CHANGE
        ]
