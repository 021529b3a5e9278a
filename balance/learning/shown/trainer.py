"""The trainer of a plain game. Workers play its rounds, and hand back their slopes."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.records import Array, Rows
from balance.learning.network.model import Model
from balance.learning.shown import practice
from balance.learning.shown.kernels import compiled_act
from balance.learning.shown.survey import widened
from balance.learning.training.loop import Deed
from balance.learning.training.slopes import Slopes, Teaching
from balance.learning.training.trainer import Lesson, Trainer, Watched
from balance.plain.definition import PlainGame
from balance.plain.playing.orders import Order
from balance.plain.simulator import PlainSimulator
from balance.plain.story import PlainStory

_MORE_STATES = 3  # times those of a compiled game, since the inputs' names are found in them too


class ShownTrainer(Trainer):
    warm_up_rounds = 20
    survey_moves = 10_000

    def __init__(
        self, game: PlainGame, lessons: Sequence[Lesson], pool: Executor, threads: int
    ) -> None:
        super().__init__(game, lessons, pool, threads)
        self._simulator, self._slopes = PlainSimulator(game, learned=True), [Slopes()]

    @staticmethod
    def chances(
        story: PlainStory, model: Model, on_compile: Callable[[], None]
    ) -> tuple[Array, Array, Array]:
        assert isinstance(story.game, PlainGame)
        compiled_act(on_compile)
        found = PlainSimulator(story.game, True).call(practice.glances, story.order, model)
        numbers, rounds, values = (np.array([one[place] for one in found]) for place in range(3))
        return numbers, rounds, values.reshape(len(found), len(story.wins)).clip(0, 1)

    def compile(self, on_compile: Callable[[], None] = lambda: None) -> Any:
        return compiled_act(on_compile)  # here first, so that the workers find it in the cache

    def seat(self, model: Model, seed: int, least_odds: float = 0.0) -> None:
        super().seat(model, seed, least_odds)
        self._inputs, self._least_odds = pickle.dumps(model.inputs), least_odds
        self._orders = [self._order(lesson, seed) for lesson in self.lessons]

    def _order(self, lesson: Lesson, seed: int) -> Order:
        simulator = self._simulator
        order = simulator.order_of(simulator.batch(lesson.rules, [lesson.others], seed, range(0)))
        learner = simulator.bot_order(self.game.player(LEARNED, banned=lesson.banned), lesson.rules)
        return replace(order, bots=[*order.bots, learner])

    def _practice(self, fixtures: Array) -> practice.Practice:
        orders = {cell: self._orders[cell] for cell in np.unique(fixtures["cell"]).tolist()}
        weights = {n: self._net.raw[n][0, : len(rows)] for n, rows in self._model.weights.items()}
        is_advised = self._model.is_advised
        return practice.Practice(orders, self._inputs, is_advised, self._least_odds, weights)

    def play(self, fixtures: Array, teaching: Teaching | None = None) -> Array:
        def played(share: Array) -> dict[str, Array]:
            lesson = teaching.raw if teaching else None
            share[:], slopes = self._simulator.call(
                practice.practise, self._practice(share), share, lesson
            )
            return slopes

        for slopes in list(self._pool.map(played, np.array_split(fixtures, self._threads))):
            for name, own in slopes.items():
                self._slopes[0].raw[name][tuple(map(slice, own.shape))] += own
        return fixtures

    def watch(self, fixtures: Array, moves: int, states: int = 0) -> Watched:
        task = practice.watch, self._practice(fixtures), fixtures, moves, _MORE_STATES * states
        fixtures[:], made, sightings, foresight = self._simulator.call(*task)
        deeds = Rows(Deed, len(made)).raw
        deeds[:] = made
        return Watched(fixtures, deeds, sightings, foresight)

    def widened(self, model: Model, watched: Mapping[int, Watched], seed: int) -> Model:
        return widened(model, self.game, [games.states for games in watched.values()], seed)
