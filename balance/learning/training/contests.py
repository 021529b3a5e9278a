"""How well a model plays: against fixed bots, and against another model."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.outcomes import Cooperative
from balance.engine.authoring.records import Array
from balance.engine.playing.base import simulator_for
from balance.engine.playing.deals import Deals
from balance.learning.network.model import Model
from balance.learning.training.trainer import Lesson

_MOST_LESSONS = 6  # the most lessons in a contest, spread evenly among a training's
_SURELY = 2.0  # a difference of this many standard errors is sure


def learned_player(game: BaseGame, model: Model) -> Player:
    return replace(game.player(LEARNED), model=model)


def _at_first_sight(game: BaseGame, model: Model) -> Player:
    """Return the model's player without a look ahead, which would take longer than the training."""
    player = learned_player(game, model)
    if not game.features.look_ahead:
        return player
    return replace(player, weights={**player.weights, "worlds": 0})


def contested(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Choose the lessons for the contests, which play each seat of these equally often."""
    numbers = np.linspace(0, len(lessons) - 1, min(len(lessons), _MOST_LESSONS))
    return [lessons[round(number)] for number in numbers.tolist()]


class Contests:
    """Games that measure models. They always have the same deals, so their results are paired."""

    def __init__(
        self, game: BaseGame, lessons: Sequence[Lesson], pool: Executor, seed: int, games: int
    ) -> None:
        self._game, self._pool, self._seed = game, pool, Deals.CONTESTS.seed(seed)
        chosen = contested(lessons)
        self._places = [(one, seat) for one in chosen for seat in range(one.rules.players)]
        self._deals = -(-games // len(self._places))
        bases = {bot.strategy.name for lesson in lessons for bot in lesson.others}
        self._simulator = simulator_for(game, {LEARNED, *bases})

    def compile(self, on_compile: Callable[[], None]) -> None:
        self._simulator.compile(self._places[0][0].rules, on_compile)

    def wins(self, model: Model, among: Model | None = None) -> Array:
        """Return the model's share of the win in each game, where it takes one seat.

        The other seats have `among`, or else the lessons' own bots. Where all win together, the
        model takes every seat.
        """
        own = _at_first_sight(self._game, model)
        other = _at_first_sight(self._game, among) if among else None
        if isinstance(self._game.outcome, Cooperative):
            other = own

        def play(number: int) -> Array:
            lesson, seat = self._places[number]
            seating = [other or bot for bot in lesson.others]
            seating[seat] = replace(own, banned=lesson.banned)
            deals = range(number * self._deals, (number + 1) * self._deals)
            batch = self._simulator.batch(lesson.rules, [seating], self._seed, deals)
            return self._simulator.play(batch).seats["win"][:, seat] / WHOLE_WIN

        return np.concatenate(list(self._pool.map(play, range(len(self._places)))))

    def is_surely_worse(self, new: Model, best: Model, in_self_play: bool) -> bool:
        among = best if in_self_play else None
        gain, error = mean_and_error(self.wins(new, among) - self.wins(best, among))
        return gain < -_SURELY * error


def mean_and_error(values: Array) -> tuple[float, float]:
    """Return the mean and its standard error.

    Both are rounded, so that a model's record of them is the same on every processor.
    """
    return round(float(values.mean()), 5), round(float(values.std() / len(values) ** 0.5), 5)
