"""Each seat's chance to win in the course of one game, as the learned bot judges it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from balance.engine import Array, Cooperative, Ranked
from balance.engine.authoring.story import BaseStory
from balance.learning.network.model import Model
from balance.learning.progress import TrainingProgress
from balance.learning.training.trainer import trainer_class

_FEWEST_ROUNDS = 5  # a shorter game is judged move by move
_TURNING_POINTS = 3
_SWING = 0.12  # the change in a seat's chance that makes a turning point


@dataclass(frozen=True)
class TurningPoint:
    place: int  # the place in the curve that the chance has risen or fallen to
    seat: int


@dataclass(frozen=True)
class Chances:
    unit: str  # "round" or "move"
    times: Array  # the times, in that unit. The last entry is the end of the game
    shares: Array  # (time, seat)
    is_shared: bool  # all seats win together

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The largest swings, in the order of the game. The end itself is none."""
        steps = np.diff(self.shares[:-1], axis=0)
        swings = abs(steps) if self.is_shared else steps
        largest = np.argsort(-swings.max(axis=1), kind="stable")[:_TURNING_POINTS]
        places = sorted(place for place in largest.tolist() if swings[place].max() >= _SWING)
        return [TurningPoint(place + 1, int(swings[place].argmax())) for place in places]

    def lines(self) -> Iterator[str]:
        yield "Turning points, as the learned bot judges them"
        for number, point in enumerate(self.turning_points, 1):
            before, after = self.shares[point.place - 1 : point.place + 1, point.seat]
            whose = "the table's" if self.is_shared else f"seat {point.seat + 1}'s"
            yield (
                f"  {number}. From {self.unit} {self.times[point.place - 1]} to "
                f"{self.times[point.place]}, {whose} chance goes from {before:.0%} to {after:.0%}."
            )
        if not self.turning_points:
            yield f"  None: no chance swings by {100 * _SWING:.0f} points in one {self.unit}."


def judge(story: BaseStory, model: Model, progress: TrainingProgress) -> Chances:
    """Return each seat's chance to win in the course of a game.

    A round's figure is the mean over its choices, so it draws on what each seat knows.
    """
    game, title = story.game, f"the judge of {story.game.title}"
    numbers, rounds, shares = trainer_class(game).chances(
        story, model, lambda: progress.compiling(title)
    )
    unit, times = "move", numbers + 1
    if len(np.unique(rounds)) >= _FEWEST_ROUNDS:
        unit, times = "round", np.unique(rounds)
        shares = np.array([shares[rounds == one].mean(axis=0) for one in times])
    is_shared = isinstance(game.outcome, Cooperative)
    if is_shared:
        shares[:] = shares.mean(axis=1, keepdims=True)
    elif isinstance(game.outcome, Ranked):
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1)
    last = times[-1] if len(times) else 0
    return Chances(unit, np.append(times, last + 1), np.vstack([shares, story.wins]), is_shared)
