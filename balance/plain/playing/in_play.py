"""The object that a game's function gets as `game`."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from balance.plain.playing.questions import NO_KIND, Kinds, Questions
from balance.plain.playing.rows import Row, rows_in

# decide(game, seat, question, options, sees) -> an option. None picks one at random.
Decider = Callable[["GameInPlay", int, str, Sequence[Any], Any], Any]

# A game's luck is Python's global generator. So a script that calls `random.shuffle` needs no edit.
LUCK: random.Random = random.random.__self__  # type: ignore[attr-defined]
ABOUT_THE_RESULT = frozenset(("out", "team", "score"))  # notes that a game's placing depends on

# Random choices come from Knuth's congruential generator, since starting a second `random.Random`
# for each game would take longer than a short game's choices do.
_FACTOR, _STEP, _WORD = 6364136223846793005, 1442695040888963407, 2**64 - 1
_NO_SEAT = 99


class Capped(BaseException):
    """Stops a game that has made too many decisions. `except Exception` lets it pass."""


class Counts:
    """What the games of one group of deals have been offered, and have done."""

    def __init__(self) -> None:
        self.moves = [0] * (NO_KIND + 1)
        self.offered: dict[str, list[Any]] = defaultdict(list)  # by table
        self.taken: dict[str, list[Row]] = defaultdict(list)


class GameInPlay:
    """One game: it asks the seats, gives the luck, and takes notes."""

    rng = LUCK

    def __init__(
        self,
        deciders: Mapping[int, Decider | None],
        questions: Questions,
        counts: Counts,
        whim: int,
        move_cap: int,
    ) -> None:
        self.players = len(deciders)
        self.seats = range(self.players)
        self.roles: Sequence[str] = ()
        self._deciders, self._questions, self._counts = deciders, questions, counts
        self._whim, self._move_cap = whim, move_cap
        self._bots_rng: random.Random | None = None
        self._seat = _NO_SEAT
        self._moves = self._turns = self._laps = self._moves_at_last_round = 0
        self._standings: list[Sequence[float] | None] = []
        self._notes: list[tuple[int | None, dict[str, Any]]] = []
        self._has_noted_result = self._was_offered = False
        self._picks: list[int] = []  # those of learned bots, for a debugger to repeat
        self._held: list[tuple[int, Row]] = []

    def choose(
        self,
        seat: int,
        question: str,
        options: Iterable[Any],
        sees: Any = None,
        *,
        secret: bool = False,
    ) -> Any:
        """Ask a seat a question, and return the option that it picks.

        sees:   all that the seat may know, usually as a dict. It may be a function that returns
                this, which is called only for a bot that looks.
        secret: the other players do not learn of the choice, as when all choose at once.
        """
        if type(options) is not list:
            options = in_order(options)
        try:
            decide = self._deciders[seat]
        except (KeyError, TypeError):
            raise ValueError(
                f"choose needs a seat from 0 to {self.players - 1} first, not {seat!r}"
            ) from None
        kinds, count = self._questions[question], len(options)
        if count == 1:
            option = options[0]
        elif not count:
            raise ValueError(f'seat {seat} has no options for "{question}"; add one such as "pass"')
        elif decide is None:  # this is `_below`, without the cost of a call
            self._whim = whim = (self._whim * _FACTOR + _STEP) & _WORD
            option = options[whim * count >> 64]
        else:
            option = decide(self, seat, question, options, sees)
        try:
            self._counts.moves[kinds[option[0] if type(option) is tuple else option]] += 1
        except (TypeError, IndexError):
            self._counts.moves[kinds.of(option)] += 1
        if kinds.has_rows:
            self._count_rows(kinds, seat, options, option)
        if seat != self._seat:
            self._turns += 1
            self._laps += seat < self._seat
            self._seat = seat
        self._moves += 1
        if self._moves > self._move_cap:
            raise Capped
        return option

    def note(self, seat: int | None = None, /, **measures: Any) -> None:
        """Record measures of the game, or of a seat: numbers, switches or names.

        A later note of the same measure replaces an earlier one.
        """
        self._notes.append((seat, measures))
        if not ABOUT_THE_RESULT.isdisjoint(measures):
            self._has_noted_result = True

    def tell(self, text: str, *, to: int | Iterable[int] | None = None) -> None:
        """Say what happens, for replays and for people who play. Without `to`, all hear it."""

    def end_round(self, standings: Sequence[float] | None = None) -> None:
        """Count a round. With each seat's points so far, reports tell of leads and comebacks.

        If the results show that the fewest points win, the lowest counts as the leader.
        """
        if standings is not None:
            standings = tuple(standings.values() if isinstance(standings, dict) else standings)
            if len(standings) != self.players:
                raise ValueError(f"end_round takes a number for each of the {self.players} seats")
        self._standings.append(standings)
        self._moves_at_last_round = self._moves
        if len(self._standings) > self._move_cap:
            raise Capped

    @property
    def _rounds(self) -> int:
        """The rounds so far: those that the game has ended, or else the laps around the table."""
        if self._standings:
            return len(self._standings) + (self._moves > self._moves_at_last_round)
        return self._laps if self.players > 1 else self._moves

    def _below(self, bound: int) -> int:
        """Draw a number for a bot. The game's own luck does not move."""
        self._whim = (self._whim * _FACTOR + _STEP) & _WORD
        return self._whim * bound >> 64

    def _rng_for_bots(self) -> random.Random:
        if self._bots_rng is None:
            self._bots_rng = random.Random(self._below(_WORD))
        return self._bots_rng

    def _count_rows(self, kinds: Kinds, seat: int, options: Sequence[Any], option: Any) -> None:
        """Count the rows offered and taken. A forced move is no choice, but its row is held."""
        counts, taken = self._counts, (option,) if type(option) is Row else rows_in(option)
        for row in taken:
            self._held.append((seat, row))
        if len(options) == 1:
            return
        for row in taken if len(taken) < 2 else _distinct(taken):
            counts.taken[row._table].append(row)
        if kinds.only_table:
            try:
                counts.offered[kinds.only_table].extend(set(options))
                return
            except TypeError:  # an option has no hash
                pass
        for row in _distinct(row for other in options for row in rows_in(other)):
            counts.offered[row._table].append(row)


def _distinct(rows: Iterable[Row]) -> Iterable[Row]:
    return {id(row): row for row in rows}.values()


def in_order(options: Any) -> list[Any]:
    if isinstance(options, set | frozenset):
        try:
            return sorted(options)
        except TypeError:
            raise TypeError("these options are a set that cannot be sorted; give a list") from None
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise TypeError(f"choose needs a list of options after the question, not {options!r}")
    return list(options)
