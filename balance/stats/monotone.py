"""Isotonic regression. SciPy has it too, but takes longer to import than a short search runs."""

import numpy as np

from balance.stats.intervals import Floats


def monotone_fit(values: Floats, weights: Floats, rises: bool) -> Floats:
    """Return the nearest sequence, by weighted least squares, that never falls or never rises."""
    pools: list[tuple[float, float, int]] = []  # of neighbours: their mean, weight and number
    for mean, weight in zip(values.tolist(), weights.tolist(), strict=True):
        count = 1
        while pools and (pools[-1][0] > mean if rises else pools[-1][0] < mean):
            last_mean, last_weight, last_count = pools.pop()
            mean = (mean * weight + last_mean * last_weight) / (weight + last_weight)
            weight, count = weight + last_weight, count + last_count
        pools.append((mean, weight, count))
    return np.array([mean for mean, _, count in pools for _ in range(count)])
