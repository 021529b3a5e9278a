"""The time and disk space that a run will take, told as soon as its first parts show them."""

import shutil
import time
from bisect import bisect_right

from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.words import duration

SAMPLE_SECONDS = 3.0
LONG_SECONDS = 30.0

_STEADY = 2.0  # the most by which the speeds of two stretches may differ, as a factor


class Pace:
    """The speed of some work, once it is steady. Compiling and a slow start say nothing."""

    def __init__(self, whole: float) -> None:
        self._whole = whole  # in any unit, such as games
        self._seen: list[tuple[float, float]] = []  # each time at which the count had risen

    def seconds_left(self, done: float) -> float | None:
        """Return None until the last two thirds of the time since the start agree on the speed."""
        if done > (self._seen[-1][1] if self._seen else 0):
            self._seen.append((time.monotonic(), done))
        if not self._seen or (span := self._seen[-1][0] - self._seen[0][0]) < SAMPLE_SECONDS:
            return None
        last = self._seen[-1]
        first, middle = (self._seen_by(last[0] - span * part) for part in (2 / 3, 1 / 3))
        if first == middle:
            return None
        earlier, later = _speed(first, middle), _speed(middle, last)
        if max(earlier, later) > _STEADY * min(earlier, later):
            return None
        return (self._whole - done) / _speed(first, last)

    def _seen_by(self, moment: float) -> tuple[float, float]:
        return self._seen[bisect_right(self._seen, moment, key=lambda seen: seen[0]) - 1]


def _speed(start: tuple[float, float], end: tuple[float, float]) -> float:
    return (end[1] - start[1]) / (end[0] - start[0])


class Forecasting(Progress):
    """Passes the games' progress on, and adds one notice."""

    def __init__(self, shown: Progress, store: Store, games: int) -> None:
        self._shown, self._store, self._games = shown, store, games
        self._pace, self._in_words = Pace(games), False

    def advance(self, games: int) -> None:
        self._shown.advance(games)
        if self._in_words or not self._store.bytes_per_game:
            return
        if (seconds := self._pace.seconds_left(games)) is not None:
            self._in_words = True
            if seconds >= LONG_SECONDS:
                self._shown.notice(self._text(seconds))

    def _text(self, seconds: float) -> str:
        size, path = self._store.bytes_per_game * self._games, self._store.path
        space = f"{_megabytes(size)} of {'disk' if path else 'memory'}"
        text = f"Expect about {duration(seconds)} more, and {space}."
        if path and (free := shutil.disk_usage(path).free) < size:
            text += f" Only {_megabytes(free)} are free."
        return text


def _megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
