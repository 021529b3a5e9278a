"""One game in which people sit among the bots."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.playing.base import simulator_for
from balance.engine.playing.position import Ending, Option, Position
from balance.errors import InputError
from balance.sections import Picture
from balance.study.playtests import rules_key


class IllegalMoveError(InputError):
    """A move of an earlier game cannot be made now."""


@dataclass(frozen=True)
class Lineup:
    """Which game is played, and by whom. Seats count from 0."""

    game: BaseGame
    setup: Setup
    people: Collection[int]
    bots: Sequence[Player]  # one for each seat. That of a person's seat only plays before them
    expert: Player | None = None
    seed: int = 1
    deal: int = 0
    seating_number: int = 0  # it decides the bots' whims

    @property
    def regular(self) -> Player | None:
        """The game's default bot, unless that only plays at random."""
        bot = self.game.player(self.game.default_bot)
        return bot if bot.strategy.policy else None

    @property
    def rules_key(self) -> str:
        return rules_key(self.game, self.setup)

    @property
    def names(self) -> list[str]:
        person = "you" if len(self.people) == 1 else "a person"
        return [person if seat in self.people else bot.name for seat, bot in enumerate(self.bots)]


@dataclass(frozen=True)
class Choice:
    """A move that a person chose among several."""

    position: Position
    move: int
    was_hinted: bool

    def in_words(self, move: int) -> str:
        return next(option.text for option in self.position.options() if option.move == move)


class Sitting:
    """A game that waits for a person's choice, or is over.

    Between two choices the bots move, and so does a person who has only one legal move. A new
    sitting stands at the deal until `play_on` is called.
    """

    def __init__(self, lineup: Lineup, on_compile: Callable[[], None] = lambda: None) -> None:
        self.lineup = lineup
        self.adviser = lineup.expert or lineup.regular
        bases = [bot.strategy.name for bot in (*lineup.bots, lineup.expert) if bot]
        address = lineup.seed, lineup.deal, lineup.seating_number
        first = simulator_for(lineup.game, bases).dealt(lineup.setup, *address, on_compile)
        self._positions = [first]  # the position at index N follows N moves
        self.chosen: list[int] = []  # the numbers, from 0, of the moves that people chose
        self.hinted: set[int] = set()  # those of the moves for which they took a hint

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def viewer(self) -> int:
        """The seat whose view is shown: the one to choose, or at the end the last that chose."""
        if not self.position.is_over:
            return self.position.seat
        return self._positions[self.chosen[-1]].seat if self.chosen else min(self.lineup.people)

    @property
    def adviser_name(self) -> str:
        return "the expert" if self.lineup.expert else f"the bot {self.lineup.game.default_bot}"

    @property
    def choices(self) -> list[Choice]:
        moves = self.position.moves
        return [Choice(self._positions[n], moves[n], n in self.hinted) for n in self.chosen]

    def news(self) -> Iterator[str]:
        """Tell what the viewer has seen happen, from its own last choice on."""
        own = [n for n in self.chosen if self._positions[n].seat == self.viewer]
        for position in self._positions[own[-1] + 1 if own else 0 :]:
            yield from position.news(self.viewer)

    def lines(self) -> list[str]:
        return self.position.lines(self.viewer)

    def picture(self, with_words: bool = True) -> Picture | None:
        return self.position.picture(self.viewer, self.lineup.names, with_words)

    def options(self) -> Sequence[Option]:
        return () if self.position.is_over else self.position.options()

    def ending(self) -> Ending:
        return self.position.ending(self.lineup.names)

    def play_on(self) -> None:
        """Play until a person has a choice, or the game is over."""
        while not (position := self.position).is_over:
            if position.seat not in self.lineup.people:
                self._positions.append(position.after_bot(self.lineup.bots[position.seat]))
            elif len(position.options()) == 1:
                self._positions.append(position.after(position.options()[0].move, self.adviser))
            else:
                return

    def choose(self, move: int) -> None:
        if move not in (option.move for option in self.options()):
            raise InputError("that move is not legal here")
        self._positions.append(self.position.after(move, self.adviser))
        self.chosen.append(len(self.position.moves) - 1)
        self.play_on()

    def hint(self) -> Option | None:
        """Return the adviser's choice, or None if the game has no bot to ask."""
        if self.adviser is None or self.position.is_over:
            return None
        (move,) = self.position.choices(self.adviser, 1)
        self.hinted.add(len(self.position.moves))
        return next(option for option in self.options() if option.move == move)

    def undo(self) -> str:
        """Take back the last choice that a person made, and return its words, or "" if none.

        The same luck and the same whims are still to come.
        """
        if not self.chosen:
            return ""
        choice, number = self.choices[-1], self.chosen.pop()
        del self._positions[number + 1 :]
        self.hinted = {hinted for hinted in self.hinted if hinted <= number}
        return choice.in_words(choice.move)

    def follow(self, moves: Sequence[int], chosen: Collection[int] = ()) -> None:
        """Repeat the moves of an earlier game, of which people chose those with these numbers.

        The bots think along, so that they remember what they did then.
        """
        for number, move in enumerate(moves):
            position = self.position
            if position.is_over or move not in (option.move for option in position.options()):
                cause = f"move {number + 1} is no longer legal, so the game has changed"
                raise IllegalMoveError(cause)
            is_person = position.seat in self.lineup.people
            thinking = self.adviser if is_person else self.lineup.bots[position.seat]
            self._positions.append(position.after(move, thinking))
            if is_person and number in chosen:
                self.chosen.append(number)

    def polled(self, bot: Player, count: int) -> Iterator[tuple[Choice, list[int]]]:
        """Yield each of the people's choices, with those of `count` bots that think along."""
        memories, choices = dict[Any, Any](), dict(zip(self.chosen, self.choices, strict=True))
        for number, position in enumerate(self._positions[:-1]):
            if position.seat in self.lineup.people:
                moves = position.poll(bot, count, memories)
                if number in choices:
                    yield choices[number], moves

    def game_of_the_bots(self) -> list[Position]:
        """Return each position of the game in which the bots keep all seats."""
        positions = self._positions[:1]
        while not (last := positions[-1]).is_over:
            positions.append(last.after_bot(self.lineup.bots[last.seat]))
        return positions

    def go_back(self, move: int | None = None, in_round: int | None = None) -> None:
        """Go back to before a move, which counts from 1, or to the start of a round."""
        played, last_round = len(self.position.moves), self.position.round
        if in_round is not None:
            starts = (
                n for n, position in enumerate(self._positions, 1) if position.round >= in_round
            )
            if (move := next(starts, None)) is None:
                raise InputError(f"that game has no round {in_round}; its last is {last_round}")
        if move is None or not 1 <= move <= played + (not self.position.is_over):
            raise InputError(f"that game has no move {move}; it has {played:,} moves")
        del self._positions[move:]
        self.chosen = [number for number in self.chosen if number < move - 1]
        self.hinted = {number for number in self.hinted if number < move - 1}
