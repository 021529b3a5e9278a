"""Which deals to play next: cells advance together, in parts of about equal time."""

import heapq
import math
import threading

from balance.runs.parts import Part
from balance.runs.store import Store

USUAL_PART_SECONDS = 1.0

_FIRST_PART_GAMES = 8  # nothing is known of the speed yet
_MOST_GROWTH = 100  # from the games timed so far to the next part
_MOST_PART_GAMES = 50_000  # bounds a thread's memory
_LONGEST_SECONDS = 20.0
_SHORTEST_SECONDS = 0.05  # near the end parts shrink to this, so that threads finish together
_PARTS_OF_A_LONG_RUN = 4_000


class Schedule:
    """Hands out the missing deals of a store. Threads can share it."""

    def __init__(
        self,
        store: Store,
        workers: int,
        part_games: int | None = None,
        part_seconds: float = USUAL_PART_SECONDS,
    ) -> None:
        self._plays = store.manifest.plays
        self._gaps = [store.missing(play) for play in range(len(self._plays))]
        self._left = [sum(map(len, gaps)) for gaps in self._gaps]
        self._workers, self._part_games, self._part_seconds = workers, part_games, part_seconds
        self._timed: dict[int, tuple[int, float]] = {}  # by play: games and their seconds
        self._last_timed: int | None = None  # a play
        self._lock = threading.Lock()
        self.games = sum(left * self._seatings(play) for play, left in enumerate(self._left))
        self._games_left = self.games
        self._waiting: list[tuple[float, int]] = []  # the play that has come least far is first
        for play in range(len(self._plays)):
            self._queue(play)

    def _queue(self, play: int) -> None:
        if self._left[play]:
            heapq.heappush(self._waiting, (-self._left[play] / self._plays[play].deals, play))

    def take(self) -> Part | None:
        with self._lock:
            if not self._waiting:
                return None
            _, play = heapq.heappop(self._waiting)
            gap = self._gaps[play].pop(0)
            deals = min(len(gap), math.ceil(self._games_for(play) / self._seatings(play)))
            if deals < len(gap):
                self._gaps[play].insert(0, gap[deals:])
            self._left[play] -= deals
            self._games_left -= deals * self._seatings(play)
            self._queue(play)
            return Part(play, gap.start, deals)

    def timed(self, part: Part, seconds: float) -> None:
        with self._lock:
            self._last_timed = part.play
            games, so_far = self._timed.get(part.play, (0, 0.0))
            self._timed[part.play] = (
                games + part.deals * self._seatings(part.play),
                so_far + seconds,
            )

    def _seatings(self, play: int) -> int:
        return len(self._plays[play].seatings)

    def _games_for(self, play: int) -> float:
        if self._part_games:
            return self._part_games
        if play not in self._timed:
            return self._games_to_time(play)
        games, seconds = self._timed[play]
        pace = max(seconds, 1e-6) / games
        wanted = max(self._part_seconds, self.games * pace / _PARTS_OF_A_LONG_RUN)
        wanted = min(wanted, _LONGEST_SECONDS)
        if self._workers > 1:
            wanted = min(wanted, max(self._games_left * pace / self._workers, _SHORTEST_SECONDS))
        return max(1, min(wanted / pace, games * _MOST_GROWTH, _MOST_PART_GAMES))

    def _games_to_time(self, play: int) -> int:
        """A few, unless the same bots have just shown that all of its games take a moment."""
        last, whole = self._last_timed, self._left[play] * self._seatings(play)
        if last is None or self._plays[last].seatings != self._plays[play].seatings:
            return _FIRST_PART_GAMES
        games, seconds = self._timed[last]
        is_quick = whole * seconds / games <= _SHORTEST_SECONDS
        return min(whole, _MOST_PART_GAMES) if is_quick else _FIRST_PART_GAMES
