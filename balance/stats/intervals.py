"""Estimates and their intervals, from totals over groups of deals.

Games that share a deal are not independent, but deals are. Every figure here is a ratio of two
totals, such as wins over finished games. Both are kept apart for groups of deals, and the spread
between the groups gives the variance. The same groups in two cells hold the same deals, which pairs
their difference.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.stats import critical

Floats = NDArray[np.float64]
Counts = int | NDArray[Any]  # one for all members, or one for each

_ROUNDING = 1e-12  # a relative difference this small is an artefact of floating point


@dataclass(frozen=True)
class Ratios:
    """One metric for each of its members: seats, bots, routes, or a single unnamed one."""

    of: list[str]
    amounts: NDArray[Any]  # (group, member)
    counts: NDArray[Any]  # (group, member): games, seats or occasions
    deals: int
    share: bool
    # These two hold for all members, or are arrays with a value for each.
    scale: Any = 1  # amounts are in units of 1 / scale
    limits: tuple[Any, Any] = (-np.inf, np.inf)  # within which a mean must lie
    groups_used: int | None = None  # if it is known that all later ones are empty

    @cached_property
    def n(self) -> Floats:
        return self.counts.sum(axis=0)

    @cached_property
    def estimate(self) -> Floats:
        return _divide(self.amounts.sum(axis=0), self.n * self.scale)

    @cached_property
    def errors(self) -> Floats:
        """What each group adds to the estimate's error, to first order."""
        return _divide(self.amounts / self.scale - self.estimate * self.counts, self.n, 0.0)

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        return self.counts > 0

    @property
    def units(self) -> Floats:
        """How many independent observations there are at most."""
        return np.minimum(self.n, self.deals)

    def first_groups(self, groups: int) -> "Ratios":
        return replace(self, amounts=self.amounts[:groups], counts=self.counts[:groups])

    def pick(self, members: list[str]) -> "Ratios":
        if members == self.of:
            return self
        place = {name: index for index, name in enumerate(self.of)}
        columns = [place[name] for name in members]
        amounts, counts = self.amounts[:, columns], self.counts[:, columns]
        return replace(self, of=members, amounts=amounts, counts=counts)


def side_by_side(metrics: Sequence[Ratios], groups: int) -> Ratios:
    """Join the first `groups` of several metrics, since each step of NumPy has a fixed cost.

    The metrics must be alike in `share` and `deals`.
    """
    widths = [len(metric.of) for metric in metrics]
    scale, least, most = np.repeat([(m.scale, *m.limits) for m in metrics], widths, axis=0).T
    return Ratios(
        [of for metric in metrics for of in metric.of],
        np.concatenate([metric.amounts[:groups] for metric in metrics], axis=1),
        np.concatenate([metric.counts[:groups] for metric in metrics], axis=1),
        metrics[0].deals,
        metrics[0].share,
        scale,
        (least, most),
    )


def interval(ratios: Ratios, comparisons: Counts = 1) -> tuple[Floats, Floats]:
    """Return Student's interval for a mean, or for a share Wilson's at the effective size."""
    estimate = ratios.estimate
    variance, reach_in_errors = _spread(ratios.errors, ratios.seen, comparisons)
    if not ratios.share:
        reach = reach_in_errors * np.sqrt(variance)
        return (estimate - reach).clip(*ratios.limits), (estimate + reach).clip(*ratios.limits)
    # reach_in_errors**2 / effective size; 0 if there is no spread to go by
    pull = np.nan_to_num(_divide(reach_in_errors**2 * variance, estimate * (1 - estimate)))
    centre = (estimate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * estimate * (1 - estimate) + pull**2 / 4) / (1 + pull)
    unseen = _unseen(ratios.units, comparisons)
    low = np.minimum(centre - reach, estimate * (1 - unseen))
    high = np.maximum(centre + reach, estimate + (1 - estimate) * unseen)
    return low.clip(0, 1), high.clip(0, 1)


def change(new: Ratios, old: Ratios, comparisons: Counts = 1) -> tuple[Floats, Floats, Floats]:
    """Return the paired difference and its interval. Identical results give exactly 0, 0, 0."""
    difference = _minus(new.estimate, old.estimate)
    variance, reach_in_errors = _spread(
        _minus(new.errors, old.errors), new.seen | old.seen, comparisons
    )
    reach = reach_in_errors * np.sqrt(variance)
    alone = np.minimum(new.seen.sum(axis=0), old.seen.sum(axis=0)) < 2
    identical = (difference == 0) & (new.counts == old.counts).all(axis=0) & (new.deals > 1)
    reach[alone] = np.where(identical, 0, 2 if new.share else np.nan)[alone]
    if not new.share:
        return difference, difference - reach, difference + reach
    unseen = _unseen(np.minimum(new.units, old.units), comparisons)
    reach = np.where((difference == 0) & (reach == 0), 0, np.maximum(reach, unseen))
    return difference, (difference - reach).clip(-1, 1), (difference + reach).clip(-1, 1)


def _pairs(wins: Ratios) -> tuple[Ratios, int]:
    """Return each member's share less each other's, and the number of unordered pairs."""
    first, second = np.nonzero(~np.eye(len(wins.of), dtype=bool))
    leads = wins.amounts[:, first] - wins.amounts[:, second]
    names = [f"{a}-{b}" for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    pairs = Ratios(names, leads, wins.counts[:, first], wins.deals, False, wins.scale)
    return pairs, len(names) // 2


def _pair_intervals(pairs: Ratios, comparisons: int) -> tuple[Floats, Floats]:
    low, high = interval(pairs, comparisons)
    unseen = _unseen(pairs.units, comparisons)
    low = np.fmin(low, pairs.estimate - (1 + pairs.estimate) * unseen)
    return low, np.fmax(high, pairs.estimate + (1 - pairs.estimate) * unseen)


def gap(wins: Ratios, comparisons: int = 1) -> tuple[float, float, float]:
    """Return the best share minus the worst, with its interval.

    The gap is biased upward, so its bounds are those of the largest difference under intervals that
    hold for all pairs at once.
    """
    if not wins.n.all():
        return np.nan, np.nan, np.nan
    if len(wins.of) < 2:
        return 0.0, 0.0, 0.0
    return _Gap.among(wins, comparisons).figures


class _Gap(NamedTuple):
    pairs: Ratios
    comparisons: int
    figures: tuple[float, float, float]  # the gap and its interval
    might_be_widest: NDArray[np.bool_]  # by pair

    @classmethod
    def among(cls, wins: Ratios, comparisons: int) -> "_Gap":
        pairs, count = _pairs(wins)
        low, high = _pair_intervals(pairs, count * comparisons)
        figures = float(pairs.estimate.max()), max(0.0, low.max()), min(1.0, high.max())
        return cls(pairs, count * comparisons, figures, high >= figures[1])


def gap_change(new: Ratios, old: Ratios, comparisons: int = 1) -> tuple[float, float, float]:
    """Return the change in the gap, with its interval.

    The gap moves by no less than the old widest pair does, and no more than the new widest.

    Which pairs those are is uncertain, so every pair that might be widest is allowed for.
    """
    if not (new.n.all() and old.n.all()):
        return np.nan, np.nan, np.nan
    if len(new.of) < 2:
        return 0.0, 0.0, 0.0
    now, then = _Gap.among(new, comparisons), _Gap.among(old, comparisons)
    (new_gap, new_low, new_high), (old_gap, old_low, old_high) = now.figures, then.figures
    _, low, high = change(now.pairs, then.pairs, now.comparisons)
    least = np.fmax(low[then.might_be_widest].min(), new_low - old_high)
    most = np.fmin(high[now.might_be_widest].max(), new_high - old_low)
    return new_gap - old_gap, float(least), float(most)


def quantile(
    values: Floats, histogram: Floats, deals: int, level: float
) -> tuple[float, float, float]:
    """Return a quantile and its interval, from counts by (group, rising value).

    The bounds follow from the interval of the share below each value.
    """
    if not len(values):
        return np.nan, np.nan, np.nan
    below = np.cumsum(np.column_stack([np.zeros(len(histogram)), histogram]), axis=1)
    shares = Ratios(
        [""] * below.shape[1], below, below[:, -1:].repeat(below.shape[1], 1), deals, True
    )
    low, high = interval(shares)
    padded = np.concatenate([[np.nan], values, [np.nan]])  # beyond what was seen, nothing is known

    def first_reaching(curve: Floats) -> float:
        return float(padded[np.argmax(np.append(curve, 1) >= level)])

    return first_reaching(shares.estimate), first_reaching(high), first_reaching(low)


def _spread(errors: Floats, seen: NDArray[np.bool_], comparisons: Counts) -> tuple[Floats, Floats]:
    """Return the variance, and Student's critical value after Bonferroni's correction."""
    groups = seen.sum(axis=0)
    variance = _divide((errors**2).sum(axis=0) * groups, np.maximum(groups - 1, 0))
    freedom, tests = np.maximum(groups - 1, 1), np.full(len(groups), comparisons)
    return variance, np.array(list(map(critical.student, freedom.tolist(), tests.tolist())))


def _unseen(units: Floats, comparisons: Counts) -> Floats:
    """The share of deals that could behave like none of those seen (Wilson's bound at zero)."""
    squared = np.array([*map(critical.normal, np.ravel(comparisons).tolist())]) ** 2
    return squared / (units + squared)


def _minus(new: Floats, old: Floats) -> Floats:
    return np.where(np.abs(new - old) <= _ROUNDING * np.abs(old), 0.0, new - old)


def _divide(top: NDArray[Any], bottom: NDArray[Any], otherwise: float = np.nan) -> Floats:
    """Divide, and give `otherwise` where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(top.shape, otherwise), where=bottom != 0)
