"""Critical values: how many standard errors an interval reaches to each side.

With several `comparisons`, each value has Bonferroni's correction, so that all of the intervals
hold at once.
"""

from functools import lru_cache
from statistics import NormalDist

ALPHA = 0.05  # the chance that an interval, or a whole family of them, misses


@lru_cache(maxsize=10_000)
def normal(comparisons: int = 1) -> float:
    """Return the critical value of a two-sided normal interval."""
    return one_sided(2 * max(1, comparisons))


def one_sided(comparisons: int = 1, alpha: float = ALPHA) -> float:
    """Return the critical value of a normal test that looks in one direction only."""
    return NormalDist().inv_cdf(1 - alpha / max(1, comparisons))


@lru_cache(maxsize=100_000)
def student(freedom: int, comparisons: int = 1) -> float:
    """Return the critical value of a two-sided interval whose variance is estimated too."""
    from scipy.special import stdtrit  # it is slow to import, and playing does not need it

    return float(stdtrit(freedom, 1 - ALPHA / 2 / comparisons))
