"""The arithmetic of a pricing: slopes from the rounds so far, and the values to try next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.stats.intervals import Floats

_SURELY = 3.0  # standard errors
_LEAST_SLOPE = 0.6  # of the typical one, so that no row leaps on a slope that noise made flat
_OTHERS_PULL = 0.004  # the least error in a row's effect that comes from the other rows' changes
_FADING = 0.85  # of an older round's weight
_NEAR = 3  # nudges. Values further from a row's present one count less, since slopes bend
_PRICE_OF_CHANGE, _TIE_BREAK = 0.1, 0.02  # beside a miss of the same size
_MOST_CENTRES = 60  # that the effects are tried around, on each side of zero


@dataclass(frozen=True)
class Measured:
    """By row. An effect is NaN where no seat was offered that row."""

    values: Floats
    effects: Floats
    errors: Floats


def own_slopes(rounds: Sequence[Measured], values: Floats, nudge: float) -> tuple[Floats, Floats]:
    """Each row's line through its rounds, around `values`: the slope, and 1 over its variance."""
    tried, effects, errors = (
        np.array([getattr(r, n) for r in rounds]) for n in ("values", "effects", "errors")
    )
    ages = np.arange(len(rounds))[::-1, None]
    weights = _FADING**ages / (errors**2 + _OTHERS_PULL**2)
    weights = np.nan_to_num(weights / (1 + ((tried - values) / (_NEAR * nudge)) ** 4))

    def about_the_mean(table: Floats) -> Floats:
        table = np.nan_to_num(table)
        return table - (weights * table).sum(axis=0) / weights.sum(axis=0).clip(min=1e-12)

    steps, changes = about_the_mean(tried), about_the_mean(effects)
    squares = (weights * steps**2).sum(axis=0)
    is_known = squares > 1e-9
    slopes = np.divide(
        (weights * steps * changes).sum(axis=0), squares, out=np.zeros(len(values)), where=is_known
    )
    scatter = (weights * (changes - slopes * steps) ** 2).sum() / max(
        1, (weights > 0).sum() - 2 * len(values)
    )
    return slopes, squares * is_known / max(1.0, scatter)


def slopes_from(rounds: Sequence[Measured], values: Floats, nudge: float) -> Floats:
    """What one more in the column does to each row's effect. It is 0 where nothing is shown.

    A row's own slope is drawn toward the typical one, unless it surely goes the other way.
    """
    own, precision = own_slopes(rounds, values, nudge)
    scores = own * np.sqrt(precision)
    is_sure = abs(scores) > _SURELY
    if abs(scores.sum()) <= _SURELY * np.sqrt(np.count_nonzero(precision)):
        return np.where(is_sure, own, 0)
    way = np.sign(scores.sum())
    typical = way * np.median(abs(own[precision > 0]))
    if not typical:  # most rows do not move at all
        typical = way * abs(own).max()
    blended = (own * precision + 1 / typical) / (precision + 1 / typical**2)
    along = typical * np.maximum(blended / typical, _LEAST_SLOPE)
    return np.where(is_sure & (own * way < 0), own, along)


def next_values(
    now: Measured,
    slopes: Floats,
    old: Floats,
    choices: Floats,
    total: float | None,
    tolerance: float,
    least_gain: float,
    urgency: Floats,
) -> Floats:
    """The least change from `old` that is expected to bring all effects near one another.

    `choices` is shaped (row, choice). Each row's rise by one unit, and are NaN where not allowed.
    A row leaves its present value only for `least_gain`. Its miss counts `urgency` times.
    """
    expected = now.effects[:, None] + slopes[:, None] * (choices - now.values[:, None])
    typical = float(np.median(abs(slopes[slopes != 0])))
    change = _PRICE_OF_CHANGE * typical * abs(choices - old[:, None])
    change += least_gain * (abs(choices - now.values[:, None]) > 1e-9)
    reach = max(abs(now.effects).max(), typical * abs(now.values - old).max(), tolerance)
    # Only a fixed total can call for moving every row's effect alike.
    each_way = 0 if total is None else min(int(4 * reach / tolerance), _MOST_CENTRES)
    best, least = now.values, np.inf
    for centre in sorted(np.arange(-each_way, each_way + 1) * reach / max(1, each_way), key=abs):
        off = abs(expected - centre)
        missing = urgency[:, None] * _cost_of_missing(off - tolerance / 2, tolerance)
        costs = np.nan_to_num(missing + _TIE_BREAK * off + change, nan=np.inf)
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
