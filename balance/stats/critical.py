"""Critical values: how many standard errors an interval reaches to each side.

With several `comparisons`, each value has Bonferroni's correction, so that all of the intervals
hold at once.
"""

import math
from functools import lru_cache
from statistics import NormalDist

ALPHA = 0.05  # the chance that an interval, or a whole family of them, misses

_PRECISION = 1e-9  # after a step this small, Newton's method has all the digits of a float
_MOST_TERMS = 500  # of a continued fraction, which needs under a hundred here


@lru_cache(maxsize=10_000)
def normal(comparisons: int = 1) -> float:
    """Return the critical value of a two-sided normal interval."""
    return one_sided(2 * max(1, comparisons))


def one_sided(comparisons: int = 1, alpha: float = ALPHA) -> float:
    """Return the critical value of a normal test that looks in one direction only."""
    return NormalDist().inv_cdf(1 - alpha / max(1, comparisons))


@lru_cache(maxsize=100_000)
def student(freedom: int, comparisons: int = 1) -> float:
    """Return the critical value of a two-sided interval whose variance is estimated too.

    SciPy has this quantile, but importing it would take a tenth of a short run's time.
    """
    if freedom <= 0 or comparisons <= 0:
        return math.nan
    value, step, half = normal(comparisons), 1.0, freedom / 2
    log_beta = math.lgamma(half) + math.lgamma(0.5) - math.lgamma(half + 0.5)
    while abs(step) > _PRECISION:  # Newton's method, on the logarithms of the value and its tails
        ratio = value**2 / freedom
        fraction = _beta_fraction(half, 0.5, 1 / (1 + ratio))
        log_front = math.log(ratio) / 2 - (half + 0.5) * math.log1p(ratio) - log_beta
        log_tails = log_front + math.log(fraction / half)
        step = (log_tails - math.log(ALPHA / comparisons)) * fraction / freedom
        value *= math.exp(step)
    return value


def _beta_fraction(a: float, b: float, x: float) -> float:
    """Return the continued fraction of the incomplete beta function, by Lentz's method.

    It is formula 8.17.22 of NIST's Digital Library of Mathematical Functions.
    """
    value, above, below = 1.0, math.inf, 1.0
    for number in range(1, _MOST_TERMS):
        m = number // 2
        top = -(a + m) * (a + b + m) if number % 2 else m * (b - m)
        term = top * x / ((a + number - 1) * (a + number))
        above, below = 1 + term / above, 1 / (1 + term * below)
        value *= above * below
        if number % 2 and math.isclose(above * below, 1, rel_tol=1e-15):
            break
    return value
