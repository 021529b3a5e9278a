"""Playing a schedule on this machine's cores."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from joblib import Parallel, delayed

from balance.engine.playing.base import AnySimulator, BaseBatch
from balance.engine.playing.loop import GO_ON, STOP_AFTER_DEAL, STOP_NOW
from balance.runs.jobs import Chunk
from balance.runs.schedule import Schedule

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.7  # the time allowed to finish the deals in play after Ctrl-C


class ThreadedRun:
    """Plays a schedule on threads.

    The main thread only watches, so that it can show progress and answer Ctrl-C at once.
    """

    def __init__(self, simulator: AnySimulator, schedule: Schedule) -> None:
        self._simulator, self._schedule = simulator, schedule
        self._lock = threading.Lock()
        self._in_play: dict[Chunk, BaseBatch] = {}
        self._stored_games = 0
        self._stop = GO_ON

    def play(self, workers: int, advance: Callable[[int], None]) -> None:
        """Play the schedule.

        On any error or interrupt, the whole deals played so far are stored first.
        """
        threads = Parallel(workers, backend="threading", batch_size=1)
        with ThreadPoolExecutor(1) as background:
            running = background.submit(threads, [delayed(self._work)()] * workers)
            try:
                while not wait([running], _POLL_SECONDS).done:
                    advance(self._games_done())
            finally:
                self._wind_down(running)
        for error in filter(None, running.result()):
            raise error
        advance(self._games_done())

    def _wind_down(self, running: Future[list[Exception | None]]) -> None:
        try:
            self._signal(STOP_AFTER_DEAL)
            wait([running], _GRACE_SECONDS)
        finally:
            self._signal(STOP_NOW)

    def _signal(self, stop: int) -> None:
        with self._lock:
            self._stop = stop
            for batch in self._in_play.values():
                batch.job.stop = stop

    def _games_done(self) -> int:
        with self._lock:
            return self._stored_games + sum(len(batch.games) for batch in self._in_play.values())

    def _work(self) -> Exception | None:
        """Play chunks, and return any error.

        If it were raised, joblib would not wait for other threads.
        """
        try:
            while self._stop == GO_ON and (chunk := self._schedule.take()):
                self._play_chunk(chunk)
        except Exception as error:
            self._signal(STOP_AFTER_DEAL)
            return error
        return None

    def _play_chunk(self, chunk: Chunk) -> None:
        job, batch = chunk.job, chunk.job.batch(self._simulator, chunk.deals)
        with self._lock:
            batch.job.stop = self._stop
            self._in_play[chunk] = batch
        began = time.perf_counter()
        self._simulator.play_with_traceback(batch)
        played = Chunk(job, chunk.deals[: batch.job.done])
        is_torn = played != chunk and batch.job.stop == STOP_NOW  # its sums hold part of a deal
        if played.deals and not is_torn:
            self._schedule.timed(played, time.perf_counter() - began)
            job.keep(played.deals, job.recording.encode(batch))
        with self._lock:
            self._stored_games += len(self._in_play.pop(chunk).games)
