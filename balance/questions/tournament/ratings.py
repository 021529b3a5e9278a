"""Bradley and Terry's ratings on Elo's scale, and what the games can tell about them."""

import numpy as np
from scipy.special import expit

from balance.stats import critical
from balance.stats.critical import ALPHA
from balance.stats.intervals import Floats
from balance.views import Estimate

BLOCKS = 32  # of deals, left out in turn for the intervals

_ELO = 400 / np.log(10)
_PRIOR_WINS = 0.5  # each way in each pair, so that a clean sweep has a finite rating
_FAINT_PRIOR = 0.01  # for the intervals, where half a win would hide how little a few wins say
# A bot that won no deal may still be one that wins this many on average (Poisson's upper bound).
_UNSEEN_DEALS = -np.log(ALPHA / 2)


def rate(wins: Floats, games_per_deal: float) -> list[Estimate]:
    """Rate each bot from the wins by (block of deals, winner, loser). The mean rating is 0.

    A bot without a finished game gets no rating, and takes no part in that mean.
    """
    whole = wins.sum(axis=0)
    games = np.rint((whole + whole.T).sum(axis=1)).astype(int)
    found, rated = [Estimate()] * len(games), np.flatnonzero(games)
    if len(rated):
        own = wins[:, rated][:, :, rated]
        ratings = _fit(own.sum(axis=0), _PRIOR_WINS)
        lows, highs = _interval(own, games_per_deal)
        lows, highs = np.minimum(lows, ratings), np.maximum(highs, ratings)
        for bot, rating, low, high in zip(rated, ratings, lows, highs, strict=True):
            found[bot] = Estimate(rating, low, high, int(games[bot]))
    return found


def _interval(wins: Floats, games_per_deal: float) -> tuple[Floats, Floats]:
    """Give the lower and upper ends, by a jackknife over the blocks.

    If one group of bots never took a win from another, the games set no limit to how far behind
    it is. That gap moves the mean too, so every rating then has an infinite end. Its other end
    comes from the narrowest gap that the games allow.
    """
    from scipy.sparse.csgraph import dijkstra  # it is slow to load, and most reports rate no bots

    whole, used = wins.sum(axis=0), wins[wins.any(axis=(1, 2))]
    # Whether the row took a win from the column, directly or by way of other bots
    reaches = np.isfinite(dijkstra(whole > 0))
    narrowest = whole + _UNSEEN_DEALS * games_per_deal * (~reaches & (whole.T > 0))
    ratings, reach = _fit(narrowest, _FAINT_PRIOR), np.full(len(whole), np.nan)
    if len(used) > 1:
        refits = [_fit(narrowest - block, _FAINT_PRIOR) for block in used]
        spread = np.var(refits, axis=0) * (len(used) - 1)
        reach = critical.student(len(used) - 1) * np.sqrt(spread)
    low = np.where(reaches.all(axis=1), ratings - reach, -np.inf)
    high = np.where(reaches.all(axis=0), ratings + reach, np.inf)
    return low, high


def _fit(wins: Floats, prior_wins: float) -> Floats:
    """Find the likeliest ratings by Newton's method."""
    wins = wins + prior_wins * (1 - np.eye(len(wins)))
    games, strength = wins + wins.T, np.zeros(len(wins))
    for _ in range(200):
        chance = expit(strength[:, None] - strength)
        weight = games * chance * (1 - chance)
        curvature = np.diag(weight.sum(axis=1)) - weight + 1  # the 1 pins the mean
        step = np.linalg.solve(curvature, (wins - games * chance).sum(axis=1))
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return _ELO * (strength - strength.mean())
