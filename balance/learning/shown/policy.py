"""The learned bot at a plain game's table. It runs in the worker that plays the game."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.engine.authoring.records import Array
from balance.learning.network.inputs import Inputs
from balance.learning.network.layers import Net
from balance.learning.network.model import Model
from balance.learning.shown import kernels
from balance.learning.shown.kernels import MOST_OPTIONS, MOST_ROWS, NO_ADVICE, PICK, Desk
from balance.learning.shown.sight import Sight
from balance.plain.playing.dealer import Dealer
from balance.plain.playing.deciders import Policy, advice_of, seen
from balance.plain.playing.in_play import GameInPlay
from balance.plain.playing.orders import Settings

compile_kernels = kernels.compiled_act

_HEAD = struct.Struct("Qiiiii")  # the fields of `Shown` before its rows
_STRIDE, _WORD = 0xD1342543DE82EF95, 2**64 - 1  # from one decision's random stream to the next
_MOST_KEPT = 4  # models, in one worker


class Brain:
    """A network with its inputs, and the room in which it thinks."""

    def __init__(self, inputs: Mapping[str, Inputs], is_advised: bool) -> None:
        self.inputs, self.is_advised = inputs, is_advised
        self.net, self.desk, self.task = Net(), Desk(), PICK
        self._act, self._arguments = kernels.compiled_act(), (self.desk.raw, self.net.raw)
        shown = self.desk.raw["shown"]
        self._head = self.desk.raw.view(np.uint8).data  # `shown` is the desk's first field
        self._rows = shown["rows"][0].view(np.uint8).data
        self._options = shown["options"][0].view(np.uint8).data
        self._sights: dict[str, list[Sight]] = {}

    def load(self, weights: Mapping[str, Array]) -> None:
        for name, rows in weights.items():
            self.net.raw[name][0, : len(rows)] = rows

    def do(self, task: int) -> int:
        _HEAD.pack_into(self._head, 0, 0, task, 0, 0, 0, 0)
        return self._act(*self._arguments)

    def policy(self, dealer: Dealer) -> Policy:
        sights, questions = self._sights_for(dealer.order.settings), dealer.questions
        advise = advice_of(dealer.game) if self.is_advised else None
        act, (desks, nets) = self._act, self._arguments
        head, rows, notes = self._head, self._rows, self._options

        def pick(
            game: GameInPlay, seat: int, question: str, options: Sequence[Any], sees: Any
        ) -> Any:
            sees, every, step = seen(sees), options, 1
            if len(options) > MOST_OPTIONS:  # it weighs an even choice of them
                step = -(-len(options) // MOST_OPTIONS)
                options = every[::step]
            advice = advise(game, seat, question, options, sees) if advise else None
            position = sights[seat].position(question, sees)[: 2 * MOST_ROWS]
            written = sights[seat].options(question, options, questions[question])
            rows[: len(position)], notes[: len(written)] = position, written
            whim = (game._whim + game._moves * _STRIDE) & _WORD
            advised = NO_ADVICE if advice is None else advice
            _HEAD.pack_into(
                head, 0, whim, self.task, seat, advised, len(position) // 2, len(options)
            )
            index = act(desks, nets)
            game._picks.append(index * step)
            return options[index]

        return pick

    def _sights_for(self, settings: Settings) -> list[Sight]:
        key = repr(settings)
        if key not in self._sights:
            seats = range(settings.players)
            self._sights[key] = [Sight(self.inputs, settings, seat) for seat in seats]
        return self._sights[key]


_brains: dict[Any, Brain] = {}


def brain_for(key: Any, make: Callable[[], Brain]) -> Brain:
    """Return a worker's brain of this key, which keeps all that it has worked out."""
    brain = _brains.pop(key, None) or make()
    _brains[key] = brain
    if len(_brains) > _MOST_KEPT:
        del _brains[next(iter(_brains))]
    return brain


@dataclass(frozen=True)
class LearnedPolicy:
    """A model on its way to a worker."""

    model: Model
    least_odds: float

    @property
    def is_advised(self) -> bool:
        return self.model.is_advised

    def brain(self, dealer: Dealer) -> Brain:
        def make() -> Brain:
            brain = Brain(self.model.inputs, self.model.is_advised)
            brain.load(self.model.weights)
            brain.desk.habits.least_odds = self.least_odds
            return brain

        return brain_for((self.model.digest, self.least_odds, dealer.script.key), make)

    def for_dealer(self, dealer: Dealer) -> Policy:
        return self.brain(dealer).policy(dealer)
