"""The Python side of training: it plans rounds of games, shares them out, and moves the weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import LEARNED, Player
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array, Rows
from balance.engine.compiler.cache import compile_cached
from balance.engine.playing.bans import set_bans
from balance.engine.playing.simulator import Simulator, simulator_for
from balance.learning.bot import prepare_adviser
from balance.learning.network.layers import ROW_TABLES, ROW_UNIT, Net
from balance.learning.network.model import Model
from balance.learning.training.loop import Deed, Fixture, cell_layout, desk_layout, training_loop
from balance.learning.training.optimiser import Weights
from balance.learning.training.slopes import SLOPE_UNIT, Teaching

# Many rows of a position add up. At the full rate they drift together, and units fall silent.
_PACES = {"position": 0.25, "moves": 2.0}


@dataclass(frozen=True)
class Lesson:
    """One set of rules, and the bots that take the seats which no learner does."""

    rules: BaseRules
    others: Sequence[Player]  # by seat
    banned: tuple[str, ...] = ()  # the learners' bans


@dataclass(frozen=True)
class Watched:
    fixtures: Array
    deeds: Array
    states: Array


@cache
def _loop_for(simulator: Simulator) -> tuple[Any, Any, Any]:
    return desk_layout(simulator), *training_loop(simulator)


class Trainer:
    """Plays fixtures with a model in the learners' seats, and improves it."""

    def __init__(self, game: Game, lessons: Sequence[Lesson], pool: Executor, threads: int) -> None:
        self.game, self.lessons, self._pool = game, lessons, pool
        bases = {player.strategy.name for lesson in lessons for player in lesson.others}
        simulator = simulator_for(game, bases)
        desk, self._loop, self._parts = _loop_for(simulator)
        self._desks = [desk() for _ in range(threads)]
        self._net = Net()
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
        self._weights: dict[str, Weights] = {}

    def compile(self, on_compile: Callable[[], None] = lambda: None) -> Callable[..., None]:
        if self._compiled is None:
            example = self._arguments(self._desks[0], fixtures_for(0))
            self._compiled = compile_cached(self._loop, self._parts, example, on_compile)
        return self._compiled

    def _arguments(self, desk: Any, fixtures: Array, *rooms: Array) -> tuple[Array, ...]:
        rooms = rooms or (self._no_deeds, self._no_states)
        return desk.raw, self._net.raw, self._cells.raw, self._bots.raw, fixtures, *rooms

    def seat(self, model: Model, seed: int, least_odds: float = 0.0) -> None:
        """Put this model in the learners' seats, with nothing remembered of earlier slopes."""
        self._model, self._remembered = model, 0
        self._sums = {name: np.zeros(rows.shape) for name, rows in model.weights.items()}
        model.fill_net(self._net)
        for cell, lesson in zip(self._cells, self.lessons, strict=True):
            model.fill_learner(cell.learner, self.game, lesson.rules)
            cell.learner.least_odds = least_odds
        for desk in self._desks:
            desk.job.seed = seed
        self._weights = {
            name: Weights(rows / ROW_UNIT, model.inputs[name])
            if name in ROW_TABLES
            else Weights(rows)
            for name, rows in model.weights.items()
        }

    @property
    def model(self) -> Model:
        """The mean of what `remember` saw since the model was seated, or else as it stands."""
        if not self._remembered:
            self.remember()
        weights = {}
        for name, seated in self._model.weights.items():
            mean = self._sums[name] / self._remembered
            weights[name] = (np.rint(mean) if name in ROW_TABLES else mean).astype(seated.dtype)
        return replace(self._model, weights=weights)

    def remember(self) -> None:
        for name, total in self._sums.items():
            total += self._net.raw[name][0, : len(total)]
        self._remembered += 1

    def play(self, fixtures: Array, *, learning: bool = False) -> Array:
        """Play the fixtures on all threads, and fill in their results."""
        play, shares = self.compile(), np.array_split(fixtures, len(self._desks))
        for desk in self._desks:
            desk.watching.is_on, desk.watching.every = not learning, 1
            desk.watching.moves = 0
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
        """Keep the first so many moves, and so many states that are spread evenly among them."""
        desk, deeds, kept = self._desks[0], Rows(Deed, moves).raw, Rows(self.game.state, states).raw
        watching = desk.watching
        watching.is_on, watching.moves, watching.states = True, 0, 0
        watching.every = max(1, moves // max(1, states)) | 1
        self.compile()(*self._arguments(desk, fixtures, deeds, kept))
        return Watched(fixtures, deeds[: watching.moves], kept[: watching.states])

    def improve(self, fixtures: Array, teaching: Teaching, rate: float) -> float:
        """Play one round and learn from it. Returns the root of its gains' mean square."""
        for desk in self._desks:
            desk.teaching = teaching
        self.play(fixtures, learning=True)
        for name, weights in self._weights.items():
            weights.move(self._take_slopes(name, len(weights.rows)), rate * _PACES.get(name, 1))
            rows = weights.rows
            if name in ROW_TABLES:
                rows = np.rint(rows * ROW_UNIT)
            self._net.raw[name][0, : len(rows)] = rows
        squares, decisions = (
            sum(desk.slopes[name] for desk in self._desks)
            for name in ("squared_gains", "decisions")
        )
        for desk in self._desks:
            desk.slopes.squared_gains = desk.slopes.decisions = 0
        return float(np.sqrt(squares / SLOPE_UNIT / max(1, decisions)))

    def _take_slopes(self, name: str, rows: int) -> Array:
        parts = [desk.slopes.raw[name][0, :rows] for desk in self._desks]
        slopes = parts[0].copy()
        for part in parts[1:]:
            slopes += part
        for part in parts:
            part[:] = 0
        return slopes


def fixtures_for(count: int) -> Array:
    return Rows(Fixture, count).raw
