"""One game with a record of all that was said, printed and chosen in it."""

import io
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, Literal

from balance.plain.playing.dealer import play
from balance.plain.playing.in_play import GameInPlay, in_order
from balance.plain.playing.loading import Loaded
from balance.plain.playing.orders import Order, Played
from balance.words import listed


@dataclass(frozen=True)
class Event:
    kind: Literal["told", "printed", "chosen"]
    text: str  # for a choice: the option in words
    round: int
    # The seats that learn of it, or None for all. None of them sees what is printed.
    known_to: tuple[int, ...] | None = None
    seat: int = 0  # the seat that chose
    question: str = ""
    options: int = 0  # how many it had


def in_words(thing: Any) -> str:
    """Write an option, or something that a seat sees, for a person. Seats count from 1 here."""
    if thing is None or isinstance(thing, bool):
        return {None: "nothing", True: "yes", False: "no"}[thing]
    if isinstance(thing, Enum):
        return thing.name
    if isinstance(thing, Mapping):
        return ", ".join(f"{in_words(key)}: {in_words(value)}" for key, value in thing.items())
    if isinstance(thing, tuple) and hasattr(thing, "_asdict"):
        return in_words({name: part for name, part in thing._asdict().items() if part is not None})
    if isinstance(thing, tuple):
        return ", ".join(in_words(part) for part in thing if part is not None) or "nothing"
    if isinstance(thing, list | set | frozenset):
        items = [in_words(item) for item in thing]
        return listed(items if isinstance(thing, list) else sorted(items)) or "nothing"
    if isinstance(thing, str | int | float):
        return str(thing)
    if isinstance(getattr(thing, "seat", None), int):  # its own text might show a hidden hand
        return f"seat {thing.seat + 1}"
    own = {name for kind in type(thing).__mro__[:-1] for name in vars(kind)}
    if "__str__" not in own and isinstance(getattr(thing, "name", None), str):
        return thing.name
    return str(thing) if own & {"__str__", "__repr__"} else type(thing).__name__


class Narrated(GameInPlay):
    """A game that adds its events to a list. What it prints to `printed` becomes events too."""

    def __init__(self, events: list[Event], printed: io.StringIO, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._events, self._printed = events, printed

    def choose(
        self, seat: int, question: str, options: Any, sees: Any = None, *, secret: bool = False
    ) -> Any:
        options = in_order(options)
        self.take_printed()
        option = super().choose(seat, question, options, sees)
        self.take_printed(self._rounds)
        about = (seat,) if secret else None, int(seat), str(question), len(options)
        self._events.append(Event("chosen", in_words(option), self._rounds, *about))
        return option

    def tell(self, text: str, *, to: int | Iterable[int] | None = None) -> None:
        self.take_printed()
        seats = None if to is None else tuple(to) if isinstance(to, Iterable) else (to,)
        self._events.append(Event("told", str(text), self._round_now(), seats))

    def end_round(self, standings: Sequence[float] | None = None) -> None:
        self.take_printed()
        super().end_round(standings)

    def take_printed(self, in_round: int | None = None) -> None:
        lines = self._printed.getvalue().splitlines()
        self._printed.seek(0)
        self._printed.truncate()
        self._events += [
            Event("printed", line, in_round or self._round_now(), ()) for line in lines
        ]

    def _round_now(self) -> int:
        return len(self._standings) + 1 if self._standings else self._rounds


def narrate(loaded: Loaded, order: Order) -> tuple[Played, list[Event]]:
    """Play the one game of an order."""
    events, printed = list[Event](), io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        played = play(loaded, order, partial(Narrated, events, printed))
    last = events[-1].round if events else 0
    return played, events + [Event("printed", s, last, ()) for s in printed.getvalue().splitlines()]
