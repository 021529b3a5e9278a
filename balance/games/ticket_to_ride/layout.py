"""The map as a graph: distances between cities, and where to draw cities that have no position."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from balance.engine import Array

_ROUNDS = 300


def distances(facts: Mapping[str, Any]) -> Array:
    """Return the fewest spaces between any two cities; infinite where no way joins them."""
    spaces = np.full((len(facts["cities"]),) * 2, np.inf)
    np.fill_diagonal(spaces, 0)
    for first, second, length, _ in facts["routes"]:
        spaces[first, second] = spaces[second, first] = min(length, spaces[first, second])
    for via in range(len(spaces)):
        np.minimum(spaces, spaces[:, [via]] + spaces[via], out=spaces)
    return spaces


def positions(facts: Mapping[str, Any]) -> Array:
    """The given positions, or else ones whose distances are close to those along the routes."""
    given = np.array(facts["positions"], float)
    if len(given) and np.ptp(given, axis=0).any():
        return given
    wanted = distances(facts)
    wanted[np.isinf(wanted)] = 1.3 * wanted[np.isfinite(wanted)].max()
    # Classical scaling for a start, then stress majorisation, in which near pairs count most.
    centring = np.eye(len(wanted)) - 1 / len(wanted)
    spread, axes = np.linalg.eigh(-0.5 * centring @ wanted**2 @ centring)
    places = axes[:, :-3:-1] * np.sqrt(spread[:-3:-1].clip(min=0))
    places += np.random.default_rng(0).normal(
        0, 0.05, places.shape
    )  # separates cities that coincide
    weight = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)[..., None]
    for _ in range(_ROUNDS):
        apart = places[:, None] - places
        direction = apart / np.linalg.norm(apart, axis=2, keepdims=True).clip(min=1e-9)
        goal = (weight * (places + wanted[..., None] * direction)).sum(axis=1) / weight.sum(axis=1)
        places = (places + goal) / 2
    return places
