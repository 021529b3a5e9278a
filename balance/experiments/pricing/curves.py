"""One row's effect as a monotone function of its value, and the search for that function's root."""

import math
from dataclasses import dataclass, field

import numpy as np

from balance.stats.intervals import Floats

Effect = tuple[float, float]  # a row's effect beyond the typical one, and its standard error

# A row that no seat can get, as when it costs too much, counts as a very weak one.
NEVER_OFFERED: Effect = (-0.25, 0.02)

_SURELY = 3.0  # standard errors
_LEAST_ERROR = 0.001  # an effect without any noise still needs a weight


def pooled(one: Effect, other: Effect) -> Effect:
    """Combine two measurements of the same effect on different deals."""
    weights = [max(error, _LEAST_ERROR) ** -2 for _, error in (one, other)]
    return float(np.average([one[0], other[0]], weights=weights)), sum(weights) ** -0.5


@dataclass(frozen=True)
class _Fit:
    values: Floats  # in rising order
    effects: Floats
    rises: bool
    is_flat: bool  # as far as the noise lets one tell

    def at(self, value: float) -> float:
        return float(np.interp(value, self.values, self.effects))


@dataclass
class Curve:
    """What is known of one row. It starts with the effect at `start`.

    Steps grow until the effect changes its sign or the range ends, since an effect may be flat for
    a long way. Then the root of a monotone fit narrows the bracket.
    """

    start: float
    limits: tuple[float, float]
    unit: float
    first_step: float
    may_rise: bool  # the guess whether a higher value helps a seat, until the points show it
    tolerance: float
    points: dict[float, Effect]
    barred: set[float] = field(default_factory=set)  # values that are illegal, or miss a target
    unoffered: set[float] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.unoffered |= {value for value, e in self.points.items() if e == NEVER_OFFERED}

    def add(self, value: float, effect: Effect) -> None:
        if effect == NEVER_OFFERED:
            self.unoffered.add(value)
        self.points[value] = pooled(self.points[value], effect) if value in self.points else effect

    @property
    def moves(self) -> bool:
        """Whether the value is shown to move the effect."""
        return not self._fit().is_flat

    @property
    def best(self) -> float:
        """The tried value with the least effect. Of equals, it is the nearest to the start.

        A value that leaves the row outside the tolerance must at least halve its effect.
        """
        fit = self._fit()
        usable = (self.points.keys() - self.unoffered) | {self.start}
        best = min(usable, key=lambda value: (abs(fit.at(value)), abs(value - self.start), value))
        enough = max(self.tolerance, 0 if fit.is_flat else abs(fit.at(self.start)) / 2)
        return best if abs(fit.at(best)) <= enough else self.start

    @property
    def slope(self) -> float:
        """The change of the effect for each 1 between the start and `best`, which must differ."""
        fit = self._fit()
        return (fit.at(self.best) - fit.at(self.start)) / (self.best - self.start)

    def next_value(self) -> float | None:
        """Return the value to try next, or None if no other promises to beat `best`."""
        fit, best = self._fit(), self.best
        if abs(fit.at(best)) <= max(self.tolerance / 2, self.points[best][1]):
            return None
        if fit.effects.min() < 0 < fit.effects.max():
            wanted = [self._root(fit)]
        else:
            way = -1 if fit.rises == (fit.at(self.start) > 0) else 1
            wanted = [self._further(fit, w) for w in ([way, -way] if fit.is_flat else [way])]
        values = map(self._allowed, wanted)
        return next((v for v in values if v not in self.points and v not in self.barred), None)

    def _fit(self) -> _Fit:
        from scipy.optimize import isotonic_regression  # it is slow to import

        values = sorted(self.points)
        effects, errors = np.array([self.points[value] for value in values]).T
        weights = errors.clip(min=_LEAST_ERROR) ** -2

        def misfit(fitted: Floats | float) -> float:
            return float((weights * (effects - fitted) ** 2).sum())

        guessed, opposite = (
            isotonic_regression(effects, weights=weights, increasing=rises).x
            for rises in (self.may_rise, not self.may_rise)
        )
        is_opposite = misfit(guessed) - misfit(opposite) > _SURELY**2
        fitted = opposite if is_opposite else guessed
        is_flat = misfit(np.average(effects, weights=weights)) - misfit(fitted) <= _SURELY**2
        return _Fit(np.array(values), fitted, self.may_rise != is_opposite, is_flat)

    def _root(self, fit: _Fit) -> float:
        """Return where the fit crosses zero, but at least a unit from the points on either side."""
        last = np.flatnonzero(np.diff(fit.effects > 0))[0]
        (low, high), (before, after) = fit.values[last : last + 2], fit.effects[last : last + 2]
        is_guessed = low in self.unoffered or high in self.unoffered  # only its sign is known
        root = low + (high - low) * (0.5 if is_guessed else before / (before - after))
        return float(np.clip(root, low + self.unit, high - self.unit))

    def _further(self, fit: _Fit, way: int) -> float:
        """Follow the slope so far, but go at most three times as far from the start."""
        edge = float(fit.values[-1 if way > 0 else 0])
        gone, gained = abs(edge - self.start), abs(fit.at(self.start)) - abs(fit.at(edge))
        if not gone:
            return edge + way * max(self.unit, self.first_step)
        to_go = gone * abs(fit.at(edge)) / gained if gained > 0 else math.inf
        return edge + way * max(self.unit, min(to_go, 2 * gone))

    def _allowed(self, wanted: float) -> float:
        """Return the nearest value of the range. Where one is barred, go half the way to that."""
        value = self._on_the_grid(float(np.clip(wanted, *self.limits)))
        in_the_way = [
            v for v in self.barred if min(self.start, value) <= v <= max(self.start, value)
        ]
        if not in_the_way:
            return value
        wall = min(in_the_way, key=lambda barred: abs(barred - self.start))
        before = (v for v in self.points if min(self.start, wall) <= v <= max(self.start, wall))
        return self._on_the_grid((wall + min(before, key=lambda v: abs(v - wall))) / 2)

    def _on_the_grid(self, value: float) -> float:
        value = self.start + self.unit * round((value - self.start) / self.unit)
        return round(float(np.clip(value, *self.limits)), 9)
