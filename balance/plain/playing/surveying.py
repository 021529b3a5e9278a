"""A few first games, which show what a function asks, notes, returns and reads."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from balance.plain.playing.dealer import never_ends, one_game, play
from balance.plain.playing.in_play import GameInPlay, in_order
from balance.plain.playing.loading import Loaded, authors_modules, load, unload
from balance.plain.playing.orders import Order, Played, Script
from balance.plain.playing.questions import head_of, word_of
from balance.plain.playing.rows import Row, rows_in

_ENOUGH_MOVES = 1500  # for one order. It is counted in moves, so that every machine finds the same
_GAMES_WITHOUT_CHOICES = 3
_MOST_OPTIONS_READ = 200
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR


@dataclass
class Asked:
    """What the options of one question were."""

    times: int = 0
    words: dict[str | None, None] = field(default_factory=dict)  # in the order met
    tables: dict[str, None] = field(default_factory=dict)
    has_others: bool = False
    has_parts: bool = False


@dataclass
class Survey:
    asked: dict[str, Asked] = field(default_factory=dict)
    games: list[tuple[int, Played]] = field(default_factory=list)  # each with its order's index
    ends_rounds: bool = False
    standings: dict[int, Sequence[float]] = field(default_factory=dict)  # the last, by game
    read: set[str] = field(default_factory=set)  # files, by their absolute paths
    written: set[str] = field(default_factory=set)
    modules: dict[str, str] = field(default_factory=dict)  # the author's, with their files


class _Surveyed(GameInPlay):
    def __init__(self, found: Survey, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._found = found

    def choose(self, seat: int, question: str, options: Any, sees: Any = None, **how: Any) -> Any:
        options = in_order(options)
        option = super().choose(seat, question, options, sees, **how)
        asked = self._found.asked.setdefault(str(question), Asked())
        asked.times += 1
        for other in options[:_MOST_OPTIONS_READ] if self._moves < _ENOUGH_MOVES else ():
            head, rows = head_of(other), rows_in(other)
            if rows:
                asked.tables.update(dict.fromkeys(row._table for row in rows))
                asked.has_parts |= type(other) is not Row
            elif head is None or word_of(head) is not None:
                asked.words[word_of(head)] = None
            else:
                asked.has_others = True
        return option

    def end_round(self, standings: Sequence[float] | None = None) -> None:
        super().end_round(standings)
        self._found.ends_rounds = True
        if last := self._standings[-1]:
            self._found.standings[len(self._found.games)] = list(map(float, last))


_surveys: list[Survey] = []  # the one under way, if any


def survey(script: Script, orders: Sequence[Order]) -> Survey:
    """Play some games of each order.

    A game that fails is passed over, as a study may never use its rules. If none of the orders
    can be played, the first one's error is raised.
    """
    found = Survey()
    _start_listening()
    _surveys[:] = [found]
    try:
        sys.dont_write_bytecode = True  # the author's folder gets no __pycache__
        loaded = load(script)
        failed = [order for at, order in enumerate(orders) if not _played(loaded, order, at, found)]
        if not any(own.placings[0].finished for _, own in found.games):
            if failed:
                play(loaded, failed[0])
            raise never_ends(loaded, one_game(orders[0], 0))
        files = {name: vars(module).get("__file__") for name, module in authors_modules().items()}
        found.modules = {name: str(Path(file).absolute()) for name, file in files.items() if file}
    finally:
        sys.dont_write_bytecode = bool(sys.flags.dont_write_bytecode)
        _surveys.clear()
        unload()
    return found


def _played(loaded: Loaded, order: Order, index: int, found: Survey) -> bool:
    moves = 0
    for count, deal in enumerate(order.deals, 1):
        try:
            played = play(
                loaded, replace(order, deals=range(deal, deal + 1)), partial(_Surveyed, found)
            )
        except (Exception, SystemExit) as error:
            found.standings.pop(len(found.games), None)
            if isinstance(error, FileNotFoundError) and not found.games:
                raise
            return False
        found.games.append((index, played))
        moves += played.games[1]
        if moves > _ENOUGH_MOVES or (not moves and count == _GAMES_WITHOUT_CHOICES):
            break
    return True


@cache
def _start_listening() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this for every file that is opened."""
    if not _surveys or event not in ("open", "sqlite3.connect"):
        return
    if isinstance(arguments[0], str | bytes | os.PathLike):
        is_written = event == "open" and arguments[2] & _WRITING_FLAGS
        files = _surveys[0].written if is_written else _surveys[0].read
        files.add(os.path.normpath(Path(os.fsdecode(arguments[0])).absolute()))
