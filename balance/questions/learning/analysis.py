"""A training's record as estimates and tables."""

from dataclasses import dataclass, replace

import pandas as pd

from balance.errors import InputError
from balance.learning.records import Habit, Learning
from balance.runs.store import Store
from balance.stats import critical
from balance.views import Estimate, RunView


@dataclass(frozen=True)
class Difference:
    habit: Habit
    change: Estimate  # in times a game

    @property
    def weight(self) -> float:
        """The size of the difference, which is large if a common habit has changed by much."""
        return abs(self.change.estimate) / (self.habit.learned + self.habit.scripted) ** 0.5


def _around(value: float, error: float, count: int, family: int = 1) -> Estimate:
    reach, sure = (critical.normal(size) * error for size in (1, family))
    return Estimate(value, value - reach, value + reach, count, value - sure, value + sure)


def differences(learning: Learning) -> list[Difference]:
    """Return how far the learned bot differs from the scripted one in each habit.

    The sure intervals allow for the number of habits that are compared.
    """
    games, family = learning.compared_games, len(learning.habits)
    changes = (_around(h.learned - h.scripted, h.error, games, family) for h in learning.habits)
    pairs = zip(learning.habits, changes, strict=True)
    return [Difference(habit, replace(change, change=True)) for habit, change in pairs]


def checkpoints(learning: Learning) -> list[Estimate]:
    """Return the learner's share of the wins at each checkpoint of its training."""
    shares = (_around(point.wins, point.error, point.played) for point in learning.training.curve)
    return [replace(share, share=True).mapped(lambda v: min(max(v, 0), 1)) for share in shares]


def _learning_of(store: Store) -> Learning:
    if store.manifest.learning is None:
        raise InputError("these results are not of a training; use balance learn")
    return store.manifest.learning


def curve_table(store: Store, view: RunView) -> pd.DataFrame:
    learning = _learning_of(store)
    rows = [
        (point.games, share.estimate, share.low, share.high, share.n, point.is_kept)
        for point, share in zip(learning.training.curve, checkpoints(learning), strict=True)
    ]
    return pd.DataFrame(rows, columns=["trained_games", "estimate", "low", "high", "n", "kept"])


def habits_table(store: Store, view: RunView) -> pd.DataFrame:
    rows = [
        {
            **found.habit.model_dump(exclude={"error"}),
            "change": found.change.estimate,
            "low": found.change.low,
            "high": found.change.high,
            "n": found.change.n,
            "is_sure": found.change.has_moved,
        }
        for found in differences(_learning_of(store))
    ]
    return pd.DataFrame(rows)
