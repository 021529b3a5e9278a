"""Noticing when a game reads the clock or seeds its luck, and showing it a false clock."""

import datetime
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from balance.plain.playing.in_play import LUCK
from balance.plain.playing.loading import Loaded, authors_modules
from balance.system.libraries import is_local

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_LEAP_SECONDS = (
    3_456_789.123  # the false clock gains this at each look: some weeks, hours and so on
)


@dataclass
class Seen:
    """The first line of the author's that did each thing."""

    clock: str = ""
    seeding: str = ""
    looks: int = 0


def namespaces(loaded: Loaded) -> list[dict[str, Any]]:
    """Return the globals of the author's code."""
    functions = (loaded.game.function, *loaded.game.bots.values())
    found = [vars(module) for module in authors_modules().values()]
    found += [getattr(function, "__globals__", {}) for function in functions]
    own = (names for names in found if not str(names.get("__name__")).startswith("balance."))
    return list({id(names): names for names in own}.values())


@contextmanager
def spying(loaded: Loaded, has_false_clock: bool = False) -> Iterator[Seen]:
    seen = Seen()

    def gain() -> float:
        """Note a look at the clock. Only the author's own code is lied to."""
        place = _authors_line(3)
        seen.clock, seen.looks = seen.clock or place, seen.looks + bool(place)
        return _LEAP_SECONDS * (seen.looks % 1000 + 1) if place and has_false_clock else 0.0

    def clock(real: Callable[[], Any], unit: int) -> Callable[[], Any]:
        return lambda: real() + (int(gain() * unit) if unit > 1 else gain())

    def seeding(real: Callable[..., Any]) -> Callable[..., Any]:
        def seed(*arguments: Any, **keywords: Any) -> Any:
            seen.seeding = seen.seeding or _authors_line(2)
            return real(*arguments, **keywords)

        return seed

    class Moment(datetime.datetime):
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return super().now(tz) + datetime.timedelta(seconds=gain())

    class Day(datetime.date):
        @classmethod
        def today(cls) -> Any:
            return super().today() + datetime.timedelta(seconds=gain())

    spies: list[tuple[Any, str, Any]] = []
    for name in _CLOCKS:
        spies.append((time, name, clock(getattr(time, name), 1)))
        spies.append((time, f"{name}_ns", clock(getattr(time, f"{name}_ns"), 10**9)))
    seeded = [random, LUCK, *filter(None, [sys.modules.get("numpy.random")])]
    spies += [(owner, "seed", seeding(owner.seed)) for owner in seeded]  # type: ignore[attr-defined]
    dates = SimpleNamespace(**{**vars(datetime), "datetime": Moment, "date": Day})
    swaps = {id(getattr(owner, name)): spy for owner, name, spy in spies if owner is not LUCK}
    swaps |= {id(datetime): dates, id(datetime.datetime): Moment, id(datetime.date): Day}
    with ExitStack() as stack:
        for owner, name, spy in spies:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, spy)
        for names in namespaces(loaded):  # for `from time import time`
            for name, value in list(names.items()):
                if id(value) in swaps:
                    stack.callback(names.__setitem__, name, value)
                    names[name] = swaps[id(value)]
        yield seen


def _authors_line(depth: int) -> str:
    """Return the file and the line of a caller, or "" if that is not the author's code."""
    frame = sys._getframe(depth)
    file = frame.f_code.co_filename
    return f"{file}, line {frame.f_lineno}" if is_local(Path(file).absolute()) else ""
