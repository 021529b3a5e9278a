"""Which deals to play next. Jobs advance together, in chunks that take about the same time."""

import heapq
import math
import threading
from collections.abc import Hashable, Sequence

from balance.runs.jobs import Chunk, Job

USUAL_PART_SECONDS = 1.0

_FIRST_CHUNK_GAMES = 8  # while nothing is known of the speed
_MOST_GROWTH = 100  # times the games timed so far, for the next chunk
_MOST_CHUNK_GAMES = 50_000  # this bounds a thread's memory
_LONGEST_SECONDS = 20.0
_SHORTEST_SECONDS = 0.05  # near the end chunks shrink to this, so that threads finish together
_CHUNKS_OF_A_LONG_RUN = 4_000


class Schedule:
    """Hands out the missing deals of some jobs. Threads can share it."""

    def __init__(
        self,
        jobs: Sequence[Job],
        workers: int,
        chunk_games: int | None = None,
        chunk_seconds: float = USUAL_PART_SECONDS,
    ) -> None:
        self._jobs = jobs
        self._gaps = [list(job.missing) for job in jobs]
        self._left = [sum(map(len, job.missing)) for job in jobs]
        self._workers, self._chunk_games, self._chunk_seconds = workers, chunk_games, chunk_seconds
        self._timed: dict[Hashable, tuple[int, float]] = {}  # by pace group: games and seconds
        self._last_timed: Job | None = None
        self._lock = threading.Lock()
        self.games = self._games_left = games_to_play(jobs)
        self._waiting: list[tuple[float, int]] = []  # the job that has come least far is first
        for number in range(len(jobs)):
            self._queue(number)

    def take(self) -> Chunk | None:
        with self._lock:
            if not self._waiting:
                return None
            _, number = heapq.heappop(self._waiting)
            job, gap = self._jobs[number], self._gaps[number].pop(0)
            deals = min(len(gap), math.ceil(self._games_for(number) / job.games_per_deal))
            if deals < len(gap):
                self._gaps[number].insert(0, gap[deals:])
            self._left[number] -= deals
            self._games_left -= deals * job.games_per_deal
            self._queue(number)
            return Chunk(job, gap[:deals])

    def timed(self, chunk: Chunk, seconds: float) -> None:
        with self._lock:
            self._last_timed = chunk.job
            games, so_far = self._timed.get(chunk.job.pace_group, (0, 0.0))
            self._timed[chunk.job.pace_group] = games + chunk.games, so_far + seconds

    def _queue(self, number: int) -> None:
        if self._left[number]:
            heapq.heappush(self._waiting, (-self._left[number] / self._jobs[number].deals, number))

    def _games_for(self, number: int) -> float:
        if self._chunk_games:
            return self._chunk_games
        if self._jobs[number].pace_group not in self._timed:
            return self._games_to_time(number)
        games, seconds = self._timed[self._jobs[number].pace_group]
        pace = max(seconds, 1e-6) / games
        wanted = max(self._chunk_seconds, self.games * pace / _CHUNKS_OF_A_LONG_RUN)
        wanted = min(wanted, _LONGEST_SECONDS)
        if self._workers > 1:
            wanted = min(wanted, max(self._games_left * pace / self._workers, _SHORTEST_SECONDS))
        return max(1, min(wanted / pace, games * _MOST_GROWTH, _MOST_CHUNK_GAMES))

    def _games_to_time(self, number: int) -> int:
        """Return how many games to play first, to time a job.

        Start with a few games, unless the same bots have just shown that all take a moment.
        """
        last, job = self._last_timed, self._jobs[number]
        if last is None or last.cell.seatings is not job.cell.seatings:
            return _FIRST_CHUNK_GAMES
        games, seconds = self._timed[last.pace_group]
        whole = self._left[number] * job.games_per_deal
        is_quick = whole * seconds / games <= _SHORTEST_SECONDS
        return min(whole, _MOST_CHUNK_GAMES) if is_quick else _FIRST_CHUNK_GAMES


def games_to_play(jobs: Sequence[Job]) -> int:
    return sum(len(gap) * job.games_per_deal for job in jobs for gap in job.missing)
