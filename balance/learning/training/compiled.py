"""The trainer of a compiled game, whose threads each run the training loop."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array, Rows
from balance.engine.authoring.story import Match, Story
from balance.engine.compiler.cache import compile_cached
from balance.engine.playing.bans import set_bans
from balance.engine.playing.simulator import Simulator, compiled_simulator
from balance.learning.bot import prepare_adviser
from balance.learning.network.model import Model, with_all_features
from balance.learning.network.numbers import seen_numbers
from balance.learning.training import following
from balance.learning.training.loop import Deed, cell_layout, desk_layout, training_loop
from balance.learning.training.slopes import Teaching
from balance.learning.training.survey import widened
from balance.learning.training.trainer import Lesson, Trainer, Watched, fixtures_for


@cache
def _loop_for(simulator: Simulator) -> tuple[Any, Any, Any]:
    return desk_layout(simulator), *training_loop(simulator)


class CompiledTrainer(Trainer):
    game: Game

    def __init__(self, game: Game, lessons: Sequence[Lesson], pool: Executor, threads: int) -> None:
        super().__init__(game, lessons, pool, threads)
        bases = {player.strategy.name for lesson in lessons for player in lesson.others}
        simulator = compiled_simulator(game, bases)
        desk, self._loop, self._parts = _loop_for(simulator)
        self._desks = [desk() for _ in range(threads)]
        self._slopes = [desk.slopes for desk in self._desks]
        self._cells: Rows[Any] = Rows(cell_layout(game, type(lessons[0].rules)), len(lessons))
        bots: list[Any] = []
        for cell, lesson in zip(self._cells, lessons, strict=True):
            cell.rules = lesson.rules
            set_bans(game, cell.learner, game.player(LEARNED, banned=lesson.banned), lesson.rules)
            prepare_adviser(game, lesson.rules, cell.learner)
            players = {id(player): player for player in lesson.others}
            for seat, player in enumerate(lesson.others):
                cell.seating[seat] = len(bots) + list(players).index(id(player))
            bots += [simulator.bot_record(player, lesson.rules) for player in players.values()]
        self._bots: Rows[Any] = Rows(simulator.bot_layout, len(bots))
        for index, bot in enumerate(bots):
            self._bots[index] = bot
        self._no_deeds, self._no_states = Rows(Deed, 0).raw, Rows(game.state, 0).raw
        self._compiled: Callable[..., None] | None = None

    @staticmethod
    def seen(game: Game) -> list[str]:
        return list(seen_numbers(game, game.players[1], 0))

    @staticmethod
    def chances(
        story: Story, model: Model, on_compile: Callable[[], None]
    ) -> tuple[Array, Array, Array]:
        end = story.match
        fresh = Match(end.game, end.setup, end.seed, end.deal)
        return following.chances(fresh, story.moves, model, on_compile)

    def compile(self, on_compile: Callable[[], None] = lambda: None) -> Callable[..., None]:
        if self._compiled is None:
            example = self._arguments(self._desks[0], fixtures_for(0))
            self._compiled = compile_cached(self._loop, self._parts, example, on_compile)
        return self._compiled

    def _arguments(self, desk: Any, fixtures: Array, *rooms: Array) -> tuple[Array, ...]:
        rooms = rooms or (self._no_deeds, self._no_states)
        return desk.raw, self._net.raw, self._cells.raw, self._bots.raw, fixtures, *rooms

    def seat(self, model: Model, seed: int, least_odds: float = 0.0) -> None:
        model = with_all_features(model, self.game)
        super().seat(model, seed, least_odds)
        for cell, lesson in zip(self._cells, self.lessons, strict=True):
            model.fill_learner(cell.learner, self.game, lesson.rules)
            cell.learner.least_odds = least_odds
        for desk in self._desks:
            desk.job.seed = seed

    def play(self, fixtures: Array, teaching: Teaching | None = None) -> Array:
        play, shares = self.compile(), np.array_split(fixtures, len(self._desks))
        for desk in self._desks:
            desk.watching.is_on, desk.watching.every = teaching is None, 1
            desk.watching.moves = 0
            desk.teaching = teaching or desk.teaching
        jobs = [
            self._arguments(desk, share) for desk, share in zip(self._desks, shares, strict=True)
        ]
        others = [self._pool.submit(play, *job) for job in jobs[1:]]
        try:
            play(*jobs[0])
        finally:
            for other in others:
                other.result()
        return fixtures

    def watch(self, fixtures: Array, moves: int, states: int = 0) -> Watched:
        desk, deeds, kept = self._desks[0], Rows(Deed, moves).raw, Rows(self.game.state, states).raw
        watching = desk.watching
        watching.is_on, watching.moves, watching.states = True, 0, 0
        watching.every = max(1, moves // max(1, states)) | 1
        self.compile()(*self._arguments(desk, fixtures, deeds, kept))
        return Watched(fixtures, deeds[: watching.moves], kept[: watching.states])

    def widened(self, model: Model, watched: Mapping[int, Watched], seed: int) -> Model:
        states = {players: games.states for players, games in watched.items()}
        deeds = {players: games.deeds for players, games in watched.items()}
        rules = [lesson.rules for lesson in self.lessons]
        return widened(model, self.game, rules, states, deeds, seed)
