"""Whether two components are worth more or less together than apart.

Win shares cannot add up near 0% or 100%, so two effects are taken to multiply the odds.
"""

import numpy as np
from scipy.special import expit, logit

from balance.analysis.components import ratios_of
from balance.runs.records import Pair
from balance.stats import critical
from balance.views import Estimate

_FEWEST_GAMES = 30
_EDGE = 0.005  # shares are kept this far from 0 and 1, where the odds have no value


def together(pair: Pair, deals: int, comparisons: int) -> Estimate:
    """Estimate the win share with both changes, less the one to be expected from each alone.

    The result is above 0 if the two components help each other, whether they were dealt or banned.
    """
    parts = {"usual": pair.usual, "first": pair.first, "second": pair.second, "both": pair.both}
    ratios = ratios_of(parts, deals)
    groups = int(ratios.seen.sum(axis=0).min())
    if ratios.n.min() < _FEWEST_GAMES or groups < 2:
        return Estimate(share=True, change=True)
    singles, signs = ratios.estimate[:3].clip(_EDGE, 1 - _EDGE), np.array([-1, 1, 1])
    expected = expit(signs @ logit(singles))
    slopes = np.append(-signs * expected * (1 - expected) / (singles * (1 - singles)), 1)
    error = np.sqrt(((ratios.errors @ slopes) ** 2).sum() * groups / (groups - 1))
    error = max(error, 1 / ratios.n.min())  # games that all came out alike prove no exact figure
    excess = float(ratios.estimate[3] - expected)
    reach, sure = (float(error * critical.student(groups - 1, n)) for n in (1, comparisons))
    ends = excess - reach, excess + reach, int(ratios.n[3]), excess - sure, excess + sure
    return Estimate(excess, *ends, share=True, change=True)
