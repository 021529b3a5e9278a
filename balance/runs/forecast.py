"""The time and disk space that a long run will take, told as soon as its first parts show them."""

import shutil
import time

from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.words import duration

SAMPLE_SECONDS = 3.0
LONG_SECONDS = 30.0


class Forecasting(Progress):
    """Passes the games' progress on, and adds one notice."""

    def __init__(self, shown: Progress, store: Store, games: int) -> None:
        self._shown, self._store, self._games = shown, store, games
        self._first: tuple[float, int] | None = None  # start-up and compiling lie before it
        self._told = False

    def advance(self, games: int) -> None:
        self._shown.advance(games)
        if self._told or not (games and self._store.bytes_per_game):
            return
        self._first = self._first or (time.monotonic(), games)
        seconds, played = time.monotonic() - self._first[0], games - self._first[1]
        if seconds >= SAMPLE_SECONDS and played:
            self._told, left = True, self._games - games
            if left * seconds / played >= LONG_SECONDS:
                self._shown.notice(self._text(left * seconds / played))

    def _text(self, seconds: float) -> str:
        size, path = self._store.bytes_per_game * self._games, self._store.path
        space = f"{_megabytes(size)} of {'disk' if path else 'memory'}"
        text = f"Expect about {duration(seconds)} more, and {space}."
        if path and (free := shutil.disk_usage(path).free) < size:
            text += f" Only {_megabytes(free)} are free."
        return text


def _megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
