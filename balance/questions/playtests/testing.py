"""Whether some real values could have come from the same source as many simulated ones.

The tests are permutation tests, so they are exact for ten games as for a thousand.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.stats.intervals import Floats

Stratum = tuple[Floats, Floats]  # the real and the simulated values at one player count

_MOST_VALUES = 200  # a measure with more is put into so many bins


@dataclass(frozen=True)
class Tested:
    level: float  # the p-value of "they are no higher and no lower"
    spread: float  # of "they vary no more and no less". It is NaN for a yes-or-no measure


def tested(strata: Sequence[Stratum], draws: int, rng: np.random.Generator) -> Tested:
    """Return the p-values for a difference in level and in spread of real and simulated games.

    The test uses ranks within each player count. It swaps real games with simulated ones at random,
    `draws` times.
    """
    seen, by_chance, has_spread = np.zeros(2), np.zeros((draws, 2)), False
    for real, simulated in strata:
        codes = _codes(np.concatenate([real, simulated]))
        counts = np.bincount(codes)
        ranks = (np.cumsum(counts) - counts / 2) / counts.sum() - 0.5
        scores = np.column_stack([ranks, ranks**2])
        seen += scores[codes[: len(real)]].sum(axis=0)
        by_chance += rng.multivariate_hypergeometric(counts, len(real), draws) @ scores
        has_spread |= len(counts) > 2
    tails = [(by_chance >= seen - 1e-9).sum(axis=0), (by_chance <= seen + 1e-9).sum(axis=0)]
    level, spread = np.minimum(1, 2 * (1 + np.min(tails, axis=0)) / (1 + draws)).tolist()
    return Tested(level, spread if has_spread else np.nan)


def _codes(values: Floats) -> np.ndarray:
    """Each value's place among the distinct ones."""
    edges = np.unique(values)
    if len(edges) > _MOST_VALUES:
        edges = np.unique(np.quantile(values, np.linspace(0, 1, _MOST_VALUES, endpoint=False)))
    return np.searchsorted(edges, values, side="right") - 1
