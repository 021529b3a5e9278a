"""The arithmetic of a pricing: slopes from the rounds so far, and the values to try next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis.intervals import Floats

_SURELY = 3.0  # standard errors
_LEAST_SLOPE = 0.3  # of the column's own, so that no row leaps on a slope that noise made flat
_OTHERS_PULL = (
    0.004  # the error in a row's change of effect that comes from the other rows' changes
)
_FADING = 0.6  # of an older comparison's weight, since slopes change along the way
_PRICE_OF_CHANGE, _TIE_BREAK = 0.1, 0.02  # beside a miss of the same size
_CENTRES = 41


@dataclass(frozen=True)
class Measured:
    """By row. An effect is NaN where no seat was offered that row."""

    values: Floats
    effects: Floats
    errors: Floats


def slopes_from(comparisons: Sequence[tuple[Measured, Measured]]) -> Floats:
    """What one more in the column does to each row's effect. It is 0 where nothing is shown.

    A row's own slope is drawn toward the whole column's, unless it surely goes the other way.
    """
    products = squares = np.zeros(len(comparisons[0][0].values))
    for age, (one, other) in enumerate(reversed(comparisons)):
        step, change = other.values - one.values, other.effects - one.effects
        weights = _FADING**age / (one.errors**2 + other.errors**2 + _OTHERS_PULL**2)
        products = products + np.nan_to_num(weights * step * change)
        squares = squares + np.nan_to_num(weights * step**2)
    own = np.divide(products, squares, out=np.zeros(len(squares)), where=squares > 0)
    is_sure = abs(own) * np.sqrt(squares) > _SURELY
    if abs(products.sum()) <= _SURELY * np.sqrt(squares.sum()):
        return np.where(is_sure, own, 0)
    pooled = products.sum() / squares.sum()
    blended = (products + 1 / pooled) / (squares + 1 / pooled**2)
    along = pooled * np.maximum(blended / pooled, _LEAST_SLOPE)
    return np.where(is_sure & (own * pooled < 0), own, along)


def next_values(
    now: Measured,
    slopes: Floats,
    old: Floats,
    choices: Floats,
    total: float | None,
    tolerance: float,
) -> Floats:
    """The least change from `old` that is expected to bring all effects near one another.

    `choices` is shaped (row, choice). Each row's rise by one unit, and are NaN where not allowed.
    """
    expected = now.effects[:, None] + slopes[:, None] * (choices - now.values[:, None])
    typical = float(np.median(abs(slopes[slopes != 0])))
    change = _PRICE_OF_CHANGE * typical * abs(choices - old[:, None])
    reach = np.abs(now.effects).max()
    best, least = now.values, np.inf
    for centre in sorted(np.linspace(-reach, reach, _CENTRES), key=abs):
        off = abs(expected - centre)
        costs = _cost_of_missing(off - tolerance / 2, tolerance) + _TIE_BREAK * off + change
        costs = np.nan_to_num(costs, nan=np.inf)
        picks = _cheapest(costs, choices, total)
        rows = np.arange(len(picks))
        if costs[rows, picks].sum() < least - 1e-12:
            best, least = choices[rows, picks], costs[rows, picks].sum()
    return best


def _cost_of_missing(beyond: Floats, tolerance: float) -> Floats:
    """Small misses are shared out. A large one grows evenly, so it drags no other row along."""
    miss = beyond.clip(min=0)
    return np.where(miss < tolerance, miss + miss**2 / (2 * tolerance), 2 * miss - tolerance / 2)


def _cheapest(costs: Floats, choices: Floats, total: float | None) -> np.ndarray:
    """Each row's cheapest choice. Then the rows that mind least move, until the total is right."""
    rows, picks = np.arange(len(costs)), costs.argmin(axis=1)
    unit = np.nanmax(np.diff(choices), initial=0)
    if total is None or not unit:
        return picks
    lacking = round((total - choices[rows, picks].sum()) / unit)
    padded, way = np.pad(costs, ((0, 0), (1, 1)), constant_values=np.inf), int(np.sign(lacking))
    for _ in range(abs(lacking)):
        extra = padded[rows, picks + 1 + way] - costs[rows, picks]
        if not np.isfinite(extra.min()):
            break
        picks[extra.argmin()] += way
    return picks
