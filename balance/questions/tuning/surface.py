"""From many noisy candidates of a bot's weights to a few points worth confirming.

Every candidate moves all weights at once, so even the best has moved most of them the wrong way.
All candidates together show which way each should go.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from balance.runs.records import Candidate
from balance.study.space import Dimension

_RIDGE = 2.0  # pulls each slope and curvature toward 0 with the weight of this many candidates
_CAUTION = 1.5  # standard errors
_PLACES = 41  # that are compared for each weight


def middle_of_best(
    candidates: Sequence[Candidate], dimensions: Sequence[Dimension]
) -> dict[str, float]:
    good = sorted(candidates, key=lambda candidate: candidate.loss or 0)[: len(candidates) // 6 + 1]
    return _as_point(_positions(good, dimensions).mean(axis=0), dimensions)


def fitted_best(
    candidates: Sequence[Candidate],
    dimensions: Sequence[Dimension],
    start: Mapping[str, float],
    stride: float,
) -> dict[str, float]:
    """Fit the loss with a parabola for each weight, and go `stride` of the way to its foot.

    A place is judged somewhat worse than it looks, so a weight stays at `start`
    unless the candidates speak for a move. It never leaves the ground that they covered.
    """
    origin = np.array([start[d.name] for d in dimensions], float)
    moved = _positions(candidates, dimensions) - origin
    scale = np.sqrt((moved**2).mean(axis=0)).clip(min=1e-12)
    moved /= scale
    games = np.array([candidate.games for candidate in candidates], float)
    losses = np.array([candidate.loss for candidate in candidates], float)
    terms, covariance = _regression(np.hstack([moved, moved**2]), losses, np.sqrt(games))
    best = np.zeros(len(dimensions))
    for index in range(len(dimensions)):
        own = [index, index + len(dimensions)]
        low, high = np.quantile(moved[:, index], [0.05, 0.95])
        places = np.append(0, np.linspace(low, high, _PLACES))
        powers = np.column_stack([places, places**2])
        error = np.sqrt(np.einsum("pi,ij,pj->p", powers, covariance[np.ix_(own, own)], powers))
        best[index] = places[np.argmin(powers @ terms[own] + _CAUTION * error)]
    return _as_point(origin + stride * best * scale, dimensions)


def _regression(
    features: np.ndarray, losses: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A ridge regression's coefficients, and their covariance."""
    weights = weights / weights.mean()
    features = features - np.average(features, axis=0, weights=weights)
    losses = losses - np.average(losses, weights=weights)
    weighted = features.T * weights
    inverse = np.linalg.inv(weighted @ features + _RIDGE * np.eye(features.shape[1]))
    terms = inverse @ weighted @ losses
    freedom = max(1.0, len(losses) - 1 - np.trace(inverse @ weighted @ features))
    return terms, inverse * (weights @ (losses - features @ terms) ** 2) / freedom


def _positions(candidates: Sequence[Candidate], dimensions: Sequence[Dimension]) -> np.ndarray:
    return np.array(
        [[candidate.point[d.name] for d in dimensions] for candidate in candidates], float
    )


def _as_point(values: np.ndarray, dimensions: Sequence[Dimension]) -> dict[str, float]:
    pairs = zip(dimensions, values.tolist(), strict=True)
    return {d.name: round(value) if d.whole else value for d, value in pairs}
