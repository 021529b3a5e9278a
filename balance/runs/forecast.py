"""The time and disk space that a run will take, told as soon as its first parts show them."""

import shutil
from collections.abc import Callable

from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.system.pace import Pace
from balance.words import duration

LONG_SECONDS = 30.0
_SECONDS_WORTH_ADVICE = 120.0


class Forecast:
    """Gives one notice on a long run, once its speed is steady."""

    def __init__(
        self, shown: Progress, store: Store, games: int, advice: Callable[[float], str]
    ) -> None:
        self._advice = advice
        self._shown, self._store, self._games = shown, store, games
        self._pace, self._in_words = Pace(games), False

    def advance(self, games: int) -> None:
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
        advice = self._advice(seconds) if seconds >= _SECONDS_WORTH_ADVICE else ""
        return f"{text} {advice}".rstrip()


def _megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
