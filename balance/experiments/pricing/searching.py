"""The search for a column's values: find the rows that are furthest off, mend those, look again.

A bad row distorts the effects of the others. So the worst go first, and a row that is sound once
they are mended keeps its value.

1. Measure every row. The worse half of those in doubt get more games, again and again.
2. Search the whole range of the worst row, and of those at least half as far off. Steps grow until
   the effect changes its sign, and a monotone fit narrows the root down. A row that is never
   offered counts as very weak. The range ends at values that break a target or make illegal rules,
   and at 30 times the column's largest value.
3. Measure again, and go on with the next worst. A change stays if it brings its row within the
   tolerance or halves its effect, and does not just move the trouble to other rows.

A round plays seven times the study's games, or three times if the rows are dealt. With over 138
rows the first rounds take more: 15 times for 300. Of more than 48 rows that seats choose or draw,
only the offenders and the 24 most in doubt are followed, beside some ordinary ones.

Scripted bots respond to new values by their own reckoning. A learned bot trains once, on 32 sets of
values from a little below the column's least to a little above its largest.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from balance.experiments.pricing.column import PricedColumn, Values
from balance.experiments.pricing.curves import NEVER_OFFERED, Curve, Effect, pooled
from balance.experiments.pricing.totals import with_the_old_total
from balance.runs.records import Round
from balance.stats import critical

_WATCHED = 24  # rows of a larger table that are measured again after each change
_LEAST_GAIN = 0.25  # for the whole table, as a share of the changed rows' miss
_FEWEST_YARDSTICKS = 5
_FEWEST_IN_A_CLOSER_LOOK = 4


@dataclass(frozen=True)
class _Survey:
    """All that is known of the effects under one set of values."""

    values: Values
    effects: Mapping[str, Effect]
    keeps_the_targets: bool

    def size(self, row: str) -> float:
        """How far off a row seems. One that too few games offered may be anywhere."""
        return abs(self.effects[row][0]) if row in self.effects else math.inf


class Search:
    """A search for values of a column that bring its rows' effects within the tolerance.

    `measure` plays a round and returns it with its effects, up to `most_rounds` times.
    """

    def __init__(
        self, column: PricedColumn, measure: Callable[[Round], Round], most_rounds: int
    ) -> None:
        self._column, self._measure = column, measure
        self._most_rounds = most_rounds - column.keeps_total  # the total needs the last one
        self._tolerance = column.study.component_tolerance
        self._curves: list[Curve] = []
        self._slopes: list[float] = []
        self._first = self._now = _Survey(column.old, {}, True)
        others = [row for row in column.judged if row not in column.movable]
        self._watched = [*column.movable, *others[:: 1 + len(others) // _WATCHED]]
        self.rounds: list[Round] = []

    def run(self) -> Values:
        """Return the best values. They are the old ones unless a row is outside the tolerance."""
        self._first = self._now = self._survey(self._column.old)
        self._watch_the_worst()
        self._mend_all()
        self._take_back_needless_changes()
        return self._with_the_old_total() if self._column.keeps_total else self._now.values

    @property
    def moves_effects(self) -> bool:
        """False if rows were tried at other values, and none of their effects moved."""
        tried = [curve for curve in self._curves if len(curve.points) > 1]
        return not tried or bool(self._slopes) or any(curve.moves for curve in tried)

    @property
    def rows_to_confirm(self) -> list[str]:
        """The watched rows, and as many ordinary ones, so that their median is still typical."""
        rows = {*self._watched, *self._most_ordinary(self._now, self._watched, len(self._watched))}
        return [row for row in self._column.judged if row in rows]

    @property
    def _rounds_left(self) -> int:
        return self._most_rounds - len(self.rounds)

    def _mend_all(self) -> None:
        at_once = max(1, len(self._column.judged) // 3)
        given_up: dict[str, float] = {}  # with how far off each row was then
        while self._rounds_left > 1:
            now = self._now
            rows = [
                row
                for row in self._offenders(now)
                if now.size(row) > given_up.get(row, -math.inf) + self._tolerance
            ]
            if not rows:
                return
            rows = [row for row in rows if now.size(row) >= now.size(rows[0]) / 2][:at_once]
            curves = self._trace(rows)
            changes = {row: c.best for row, c in curves.items() if c.best != c.start}
            if changes and self._is_better(new := self._survey({**now.values, **changes}), now):
                self._now = new
                self._slopes += [curves[row].slope for row in changes]
                self._watched += [row for row in self._offenders(new) if row not in self._watched]
                if not any(curve.barred for curve in curves.values()):
                    given_up |= {row: new.size(row) for row in rows if row not in changes}
            elif len(rows) > 1 and (changes or any(curve.barred for curve in curves.values())):
                at_once = len(rows) // 2  # the fault may lie with only one of them
            else:
                given_up |= {row: now.size(row) for row in rows}

    def _trace(self, rows: Sequence[str]) -> dict[str, Curve]:
        """Search the ranges of these rows, side by side in the same games."""
        curves = {row: self._curve(row) for row in rows}
        self._curves += curves.values()
        while self._rounds_left > 1:
            trying = {r: v for r, c in curves.items() if (v := c.next_value()) is not None}
            if not trying:
                break
            values = {**self._now.values, **{row: c.best for row, c in curves.items()}, **trying}
            found = self._play(values, trying, self._now)
            for row, value in trying.items():
                if found.keeps_the_targets and row in found.effects:
                    curves[row].add(value, found.effects[row])
                else:
                    curves[row].barred.add(value)
        return curves

    def _curve(self, row: str) -> Curve:
        column, start, effect = self._column, self._now.values[row], self._now.effects[row]
        slope = median(self._slopes) if self._slopes else 0
        step = min(column.spread, abs(effect[0] / slope)) if slope else column.spread
        may_rise = slope > 0 if slope else not column.is_a_cost
        points = {start: effect}
        return Curve(start, column.reach, column.unit, step, may_rise, self._tolerance, points)

    def _take_back_needless_changes(self) -> None:
        """A row may have seemed off only because a worse one distorted it."""
        old, now = self._column.old, self._now
        lesser = sorted(self._column.changes(now.values), key=self._first.size)[:-1]
        if not lesser or self._rounds_left < 2:
            return
        found = self._play({**now.values, **{row: old[row] for row in lesser}}, lesser, now)
        if sound := {row: old[row] for row in lesser if found.size(row) <= self._tolerance}:
            new = self._play({**now.values, **sound}, self._watched, now)
            if new.keeps_the_targets and {*self._offenders(new)} <= {*self._offenders(now)}:
                self._now = new

    def _with_the_old_total(self) -> Values:
        column, now = self._column, self._now
        if not self._slopes:
            return column.old
        values = with_the_old_total(column, now.values, now.effects, median(self._slopes))
        if values == now.values:
            return values
        self._watched += [row for row in column.changes(values) if row not in self._watched]
        is_better = self._is_better(self._play(values, self._watched, now), self._first)
        return values if is_better else column.old

    def _survey(self, values: Values) -> _Survey:
        """Measure the watched rows. Then give more games to the worse half of those in doubt."""
        found, count = self._play(values, self._watched, self._now), len(self._watched)
        while (count := count // 2) >= _FEWEST_IN_A_CLOSER_LOOK and self._rounds_left > 0:
            rows = self._in_doubt(found)[:count]
            has_work = count < _WATCHED and self._offenders(found)
            if has_work or not rows or not found.keeps_the_targets:
                break
            more = self._play(values, rows, found).effects
            effects = {
                row: pooled(found.effects[row], effect) if row in found.effects else effect
                for row, effect in more.items()
            }
            found = _Survey(values, {**found.effects, **effects}, True)
        return found

    def _watch_the_worst(self) -> None:
        if len(self._watched) > 2 * _WATCHED and not self._column.is_dealt:
            worst = self._in_doubt(self._now)[:_WATCHED]
            self._watched = [*self._offenders(self._now), *worst] or self._watched[:_WATCHED]

    def _play(self, values: Values, rows: Collection[str], known: _Survey) -> _Survey:
        """Measure these rows, beside a few ordinary ones that show the typical effect."""
        column = self._column
        yardsticks = self._most_ordinary(known, rows, max(_FEWEST_YARDSTICKS, len(rows) // 2))
        tried = [row for row in column.judged if row in rows or row in yardsticks]
        if column.is_dealt or len(column.judged) - len(tried) < _FEWEST_YARDSTICKS:
            tried, yardsticks = column.judged, []
        seed = column.search_seed(len(self.rounds))
        found = self._measure(Round(values=dict(values), seed=seed, rows=tried))
        self.rounds.append(found)
        typical = median([found.effects[r][0] for r in yardsticks if r in found.effects] or [0])
        effects = {row: (e - typical, error) for row, (e, error) in found.effects.items()}
        effects |= dict.fromkeys(found.unoffered, NEVER_OFFERED)
        return _Survey(values, effects, self._keeps_the_targets(found))

    def _most_ordinary(self, known: _Survey, but: Collection[str], count: int) -> list[str]:
        """Return the rows that were nearest to the typical effect when they were last measured."""
        latest = _Survey(known.values, {**self._first.effects, **known.effects}, True)
        return sorted((row for row in latest.effects if row not in but), key=latest.size)[:count]

    def _keeps_the_targets(self, found: Round) -> bool:
        """A target that the old values miss too may not be missed by much more."""
        usual = self.rounds[0].missed
        return not found.illegal and all(
            name in usual and short <= 1.25 * usual[name] for name, short in found.missed.items()
        )

    def _offenders(self, found: _Survey) -> list[str]:
        """Return the movable rows that are outside the tolerance, the worst first.

        Each must also differ from the typical row with an allowance for the number of rows.
        """
        among_all = critical.normal(len(self._column.judged))
        movable = set(self._column.movable)
        rows = (
            row
            for row, (effect, error) in found.effects.items()
            if row in movable
            and abs(effect) > max(self._tolerance + critical.one_sided() * error, among_all * error)
        )
        return sorted(rows, key=found.size, reverse=True)

    def _in_doubt(self, found: _Survey) -> list[str]:
        """Return the watched rows that are shown neither inside nor outside, the worst first."""

        def is_fine(row: str) -> bool:
            effect, error = found.effects.get(row, (math.inf, 0))
            return abs(effect) + critical.one_sided() * error <= self._tolerance

        open_rows = {*self._column.movable} - {*self._offenders(found)}
        rows = (row for row in self._watched if row in open_rows and not is_fine(row))
        return sorted(rows, key=found.size, reverse=True)

    def _is_better(self, new: _Survey, old: _Survey) -> bool:
        """Whether the table gains, so that the trouble has not just moved to other rows.

        A miss is the square of what lies beyond the tolerance, so the worst row counts most.
        """
        rows = [row for row in self._watched if row in new.effects and row in old.effects]
        changed = [row for row in rows if new.values[row] != old.values[row]]

        def miss(found: _Survey, some: Sequence[str]) -> float:
            effects = (found.effects[row] for row in some)
            return sum(max(0, abs(e) - error - self._tolerance) ** 2 for e, error in effects)

        gain = miss(old, rows) - miss(new, rows)
        return new.keeps_the_targets and gain > _LEAST_GAIN * miss(old, changed)
