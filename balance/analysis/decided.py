"""Estimates from rollouts how much of the outcome a position settles."""

from dataclasses import replace

import numpy as np

from balance.runs.records import Rollouts
from balance.stats.intervals import Ratios
from balance.views import Estimate

DECIDED, HALFWAY = "decided", "50%"
TOO_EARLY = 2 / 3  # settled at halfway. Where every round adds equal luck, a third is
_UNSEEN = 3.7  # among n pairs that all ended alike, so many in n could still differ


def decided_ratios(rollouts: Rollouts) -> Ratios:
    """Return the covariance of a pair of rollouts' outcomes, as a ratio to their variance."""
    names = [f"{stage}%" for stage in rollouts.stages]
    return Ratios(
        names, np.array(rollouts.shared), np.array(rollouts.total), rollouts.deals, share=False
    )


def as_shares(estimates: dict[str, Estimate], rollouts: Rollouts) -> dict[str, Estimate]:
    """Turn the estimated ratios into shares with valid intervals.

    Noise can take a ratio below 0, and leave it without any spread near 1.
    """
    shares = {}
    for (stage, found), pairs in zip(estimates.items(), rollouts.pairs, strict=True):
        if np.isfinite(found.estimate):  # else every game ends alike
            floor = found.estimate - 2 * _UNSEEN / pairs  # half of all pairs differ by chance
            low, sure_low = (float(np.minimum(end, floor)) for end in (found.low, found.sure_low))
            wide = replace(found, low=low, sure_low=sure_low, n=pairs, share=True)
            shares[stage] = wide.mapped(lambda share: float(np.clip(share, 0, 1)))
    return shares
