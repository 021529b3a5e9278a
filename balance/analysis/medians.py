"""Judging effects against their own median, which is as much an estimate as they are."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from balance.stats import critical
from balance.views import Estimate

_DRAWS = 2_000


def with_doubt_of_the_median(effects: Sequence[Estimate]) -> list[Estimate]:
    """Widen the effects' intervals, so that each can be held against the median of them all.

    A well-measured effect would otherwise stand out from a few badly measured ones by chance. The
    median's error has no formula, so all effects are drawn again from their intervals.
    """
    errors = [(effect.high - effect.low) / 2 / critical.normal() for effect in effects]
    chance = np.random.default_rng(0)
    draws = chance.normal([effect.estimate for effect in effects], errors, (_DRAWS, len(effects)))
    from_median = draws - np.median(draws, axis=1, keepdims=True)
    doubts = np.sqrt((from_median.var(axis=0) - draws.var(axis=0)).clip(min=0))
    return [
        _widened(effect, doubt, len(effects)) for effect, doubt in zip(effects, doubts, strict=True)
    ]


def _widened(effect: Estimate, doubt: float, comparisons: int) -> Estimate:
    """Widen an effect's intervals by an independent error with the standard deviation `doubt`."""
    middle, usual, sure = (
        effect.estimate,
        doubt * critical.normal(),
        doubt * critical.normal(comparisons),
    )
    return replace(
        effect,
        low=middle - math.hypot(middle - effect.low, usual),
        high=middle + math.hypot(effect.high - middle, usual),
        sure_low=middle - math.hypot(middle - effect.sure_low, sure),
        sure_high=middle + math.hypot(effect.sure_high - middle, sure),
    )
