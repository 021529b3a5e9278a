"""Playing a game up to a decision, for a person at the table.

A function cannot be copied, so each position is reached by playing the deal again. The bots think
again too, and so have the whims and the memories that they would have in a run.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from balance.plain.playing.dealer import Dealer, play
from balance.plain.playing.deciders import Seated, seen
from balance.plain.playing.in_play import LUCK, GameInPlay, in_order
from balance.plain.playing.loading import Loaded
from balance.plain.playing.narrating import Event, Narrated
from balance.plain.playing.orders import BotOrder, Order, Played
from balance.plain.playing.showing import Offer, lines_of, offers_of


class Step(NamedTuple):
    """How one decision is made."""

    pick: int | None  # an index of the options, or None for the bot's choice
    bot: str | None  # the key of the bot that thinks about it


@dataclass(frozen=True)
class Path:
    """The decisions that lead to a position, and whom to ask there."""

    steps: Sequence[Step]
    bots: Mapping[str, BotOrder]
    asked: str | None = None
    tries: int = 0  # how often that bot is asked


@dataclass(frozen=True)
class Decision:
    seat: int
    question: str
    offers: Sequence[Offer]
    lines: Sequence[str]


@dataclass
class Reached:
    """Where a path has led: to a decision, or to the game's result."""

    events: list[Event] = field(default_factory=list)  # those from the last step on
    pick: int = 0  # of the last step
    round: int = 0
    decision: Decision | None = None
    advice: list[int] = field(default_factory=list)  # the asked bot's picks
    played: Played | None = None


class _Paused(BaseException):
    """Leaves the game's function. `except Exception` lets it pass."""


class _Walker:
    """Decides in every seat, as the path says."""

    is_advised = True  # so a debugger asks the default bot along the way

    def __init__(self, path: Path) -> None:
        self.path, self.reached, self.has_paused = path, Reached(), False
        self.bots: dict[str, Seated] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the game's objects behind when a fault carries the order out of the worker."""
        return _Walker, (Path((), {}),)

    def for_dealer(self, dealer: Dealer) -> Any:
        for key, bot in self.path.bots.items():
            self.bots[key] = Seated(bot, dealer.policy(bot), dealer.questions)
        return self.decide

    def decide(self, game: GameInPlay, *asked: Any) -> Any:
        (pick, bot), options, made = self.path.steps[game._moves], asked[2], len(game._picks)
        if bot is not None:
            thought = self.index(self.bots[bot](game, *asked), options)
            pick = thought if pick is None else pick
        assert pick is not None
        game._picks[made:], self.reached.pick = [pick], pick
        return options[pick]

    def advise(self, game: GameInPlay, *asked: Any) -> None:
        """Ask a bot with fresh whims. Should it draw from the game's luck, that is fresh too."""
        assert self.path.asked is not None
        bot = self.bots[self.path.asked]
        LUCK.seed(game._below(2**64))
        for _ in range(self.path.tries):
            game._whim, game._bots_rng = LUCK.getrandbits(64), None
            self.reached.advice.append(self.index(bot(game, *asked), asked[2]))

    def index(self, option: Any, options: Sequence[Any]) -> int:
        return next(place for place, other in enumerate(options) if other is option)


class _Walked(Narrated):
    """A game that keeps the events from the path's last step on, and stops after the path."""

    def __init__(self, walker: _Walker, *arguments: Any) -> None:
        super().__init__([], io.StringIO(), *arguments)
        self._walker = walker
        walker.reached.events = self._events

    def choose(
        self, seat: int, question: str, options: Any, sees: Any = None, *, secret: Any = False
    ) -> Any:
        options, left = in_order(options), len(self._walker.path.steps) - self._moves
        if left > 1 or not options or seat not in self.seats:  # the last two are faults
            return GameInPlay.choose(self, seat, question, options, sees)
        if left:
            self._events.clear()
            self._walker.reached.pick = 0
            return super().choose(seat, question, options, sees, secret=secret is None or secret)
        if not self._walker.has_paused:  # a game with a bare `except` comes here again
            self._pause(int(seat), question, options, sees)
            self._walker.has_paused = True
        raise _Paused

    def _pause(self, seat: int, question: str, options: list[Any], sees: Any) -> None:
        walker, reached = self._walker, self._walker.reached
        reached.events = list(self._events)
        if self._standings:
            reached.round = len(self._standings) + 1
        else:
            reached.round = self._rounds + (seat < self._seat or self.players == 1)
        if walker.path.tries:
            walker.advise(self, seat, question, options, sees)
        else:
            words = offers_of(question, options), lines_of(seen(sees), options)
            reached.decision = Decision(seat, str(question), *words)


def walk(loaded: Loaded, order: Order, path: Path) -> Reached:
    """Play the one game of an order along a path."""
    walker = _Walker(path)
    order = replace(order, bots=[BotOrder(policy=walker)])
    try:
        played = play(loaded, order, partial(_Walked, walker))
    except BaseException:  # a game that has swallowed the pause may fail in any way afterwards
        if not walker.has_paused:
            raise
    return walker.reached if walker.has_paused else replace(walker.reached, played=played)
