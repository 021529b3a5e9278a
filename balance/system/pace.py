"""How long some work will still take, from its speed so far."""

import time
from bisect import bisect_right

SAMPLE_SECONDS = 3.0


_STEADY = 2.0  # the most by which the speeds of two stretches may differ, as a factor


class Pace:
    """Measures the speed of some work once it is steady, ignoring compiling and a slow start."""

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
