"""What a study's variants move, and how much each move matters."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from balance.analysis.quantities import Quantity
from balance.stats import critical
from balance.views import CellView, Estimate

NOTABLE = 0.1  # a size below this is not worth a sentence

# Metrics that mostly say the same as another
_TWINS = {"turns": "rounds", "top_score": "score", "seat_win": "seat_gap"}
_WEIGHT_OF_FAIRNESS, _WEIGHT_OF_KEY = 2.0, 1.25
_SIZE_OF_DOUBLING = 2.0  # the size of doubling a mean that hardly varies from game to game
_NO_CHANGE = Estimate(0, 0, 0, 1, 0, 0)


@dataclass(frozen=True)
class Effect:
    """The cells in which a quantity is least and most. They surely differ."""

    quantity: Quantity
    least: CellView
    most: CellView

    @property
    def size(self) -> float:
        return size_of(self.quantity, *map(self.quantity.level, (self.least, self.most)))


def size_of(quantity: Quantity, one: Estimate, other: Estimate) -> float:
    """Return the size of a change, on one scale for shares and means.

    At 0.2 it is small, and at 0.8 large.
    """
    if quantity.metric in ("seat_gap", "seat_win", "role_win", "team_win", "success"):
        return _WEIGHT_OF_FAIRNESS * _size(one, other)
    return (_WEIGHT_OF_KEY if quantity.key else 1) * _size(one, other)


def _size(low: Estimate, high: Estimate) -> float:
    """Return Cohen's h for shares, or Cohen's d for means.

    The d is no larger than the means' relative change warrants.
    """
    if low.share:
        angles = (math.asin(math.sqrt(min(max(e.estimate, 0), 1))) for e in (low, high))
        return 2 * abs(next(angles) - next(angles))
    change = abs(high.estimate - low.estimate)
    relative = change / max(abs(low.estimate), abs(high.estimate), change, 1e-12)
    spread = max((e.high - e.low) / 2 / critical.normal() * math.sqrt(e.n) for e in (low, high))
    return min(change / spread if spread > 0 else math.inf, 2 * _SIZE_OF_DOUBLING * relative)


def effect_on(quantity: Quantity, baseline: CellView, cells: Sequence[CellView]) -> Effect | None:
    """Find the effect on a quantity among the baseline and `cells`, which have as many players."""
    changes = {id(cell): quantity.change(cell) for cell in cells} | {id(baseline): _NO_CHANGE}

    def change(cell: CellView) -> Estimate:
        return changes[id(cell)]

    known = [cell for cell in (*cells, baseline) if change(cell).n and quantity.level(cell).n]
    if not known:
        return None
    least = min(known, key=lambda cell: change(cell).estimate)
    most = max(known, key=lambda cell: change(cell).estimate)
    if change(most).is_above(change(least).sure_high):
        return Effect(quantity, least, most)
    # The extremes may be uncertain, while another cell surely differs from the baseline.
    moved = [cell for cell in known if change(cell).has_moved]
    if not moved or not quantity.level(baseline).n:
        return None
    other = max(moved, key=lambda cell: abs(change(cell).estimate))
    return Effect(quantity, *sorted((baseline, other), key=lambda cell: change(cell).estimate))


def largest_effects(
    measures: Iterable[Quantity],
    baseline: CellView,
    cells: Sequence[CellView],
    kept: Collection[str] = (),
) -> list[Effect]:
    """List one effect for each metric, the largest first.

    A metric that mostly repeats another (see `_TWINS`) is left out, unless it is in `kept`.
    """
    found = [effect for q in measures if (effect := effect_on(q, baseline, cells))]
    metrics = {effect.quantity.metric for effect in found}
    by_metric: dict[str, Effect] = {}
    for effect in sorted(found, key=lambda effect: -effect.size):
        if effect.quantity.metric in kept or _TWINS.get(effect.quantity.metric) not in metrics:
            by_metric.setdefault(effect.quantity.metric, effect)
    return list(by_metric.values())
