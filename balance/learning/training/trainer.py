"""The Python side of training: it plans rounds of games, shares them out, and moves the weights."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.records import Array, Rows
from balance.learning.network.layers import ROW_TABLES, ROW_UNIT, Net
from balance.learning.network.model import Model
from balance.learning.training.loop import Fixture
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
    states: Any  # in the form that the trainer's `widened` reads
    # How much of the results the seats' last guesses explain, from 0 to 1. It is low where the bot
    # is not shown the points so far. A compiled game's state always holds them.
    foresight: float = 1.0


class Trainer:
    """Plays fixtures with a model in the learners' seats, and improves it.

    Each kind of game has a subclass, which plays its games and finds the network's inputs.
    """

    round_decisions = 4096  # the decisions between two moves of the weights
    warm_up_rounds = 300  # of each stage, while the means of the slopes' squares fill
    survey_moves = 40_000  # watched before each stage, for each number of players

    def __init__(
        self, game: BaseGame, lessons: Sequence[Lesson], pool: Executor, threads: int
    ) -> None:
        self.game, self.lessons, self._pool, self._threads = game, lessons, pool, threads
        self._net = Net()
        self._weights: dict[str, Weights] = {}
        self._slopes: list[Any] = []  # the records to which `play` adds, each a `Slopes`

    @staticmethod
    def seen(game: Any) -> list[str]:
        """Name what the learned bot sees of the game, as far as its fingerprint does not."""
        return []

    @staticmethod
    def chances(
        story: Any, model: Model, on_compile: Callable[[], None]
    ) -> tuple[Array, Array, Array]:
        """Return the number, the round and each seat's chance for each move that was a choice.

        Each is judged from what the seat that moves can see.
        """
        raise NotImplementedError

    def compile(self, on_compile: Callable[[], None] = lambda: None) -> Any:
        raise NotImplementedError

    def play(self, fixtures: Array, teaching: Teaching | None = None) -> Array:
        """Play the fixtures on all cores, and fill in their results. `teaching` adds slopes."""
        raise NotImplementedError

    def watch(self, fixtures: Array, moves: int, states: int = 0) -> Watched:
        """Keep the first so many moves, and so many states that are spread evenly among them."""
        raise NotImplementedError

    def widened(self, model: Model, watched: Mapping[int, Watched], seed: int) -> Model:
        """Return the model with an input for all that these games showed, by player count."""
        raise NotImplementedError

    def seat(self, model: Model, seed: int, least_odds: float = 0.0) -> None:
        """Put this model in the learners' seats, with nothing remembered of earlier slopes."""
        self._model, self._remembered = model, 0
        self._sums = {name: np.zeros(rows.shape) for name, rows in model.weights.items()}
        model.fill_net(self._net)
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

    def improve(self, fixtures: Array, teaching: Teaching, rate: float) -> float:
        """Play one round and learn from it. Returns the root of its gains' mean square."""
        self.play(fixtures, teaching)
        for name, weights in self._weights.items():
            slopes, *others = (part.raw[name][0, : len(weights.rows)] for part in self._slopes)
            for other in others:
                slopes += other
                other.fill(0)
            weights.move(slopes, rate * _PACES.get(name, 1))
            rows = weights.whole_rows if name in ROW_TABLES else weights.rows
            self._net.raw[name][0, : len(rows)] = rows
        squares = sum(slopes.squared_gains for slopes in self._slopes)
        decisions = sum(slopes.decisions for slopes in self._slopes)
        for slopes in self._slopes:
            slopes.squared_gains = slopes.decisions = 0
        return float(np.sqrt(squares / SLOPE_UNIT / max(1, decisions)))


def trainer_class(game: BaseGame) -> type[Trainer]:
    return resolve_name(game.TRAINER)


def fixtures_for(count: int) -> Array:
    return Rows(Fixture, count).raw
