"""Playing a schedule on a Dask cluster.

It uses Dask's futures directly. joblib's Dask back end hangs when workers die.
"""

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

from balance.engine.playing.base import AnySimulator
from balance.errors import InputError
from balance.plugins.fingerprint import fingerprint
from balance.runs.cluster_workers import Workers
from balance.runs.jobs import Chunk
from balance.runs.schedule import Schedule
from balance.runs.worker import order_for, play_chunk
from balance.version import __version__

CONNECT_SECONDS = 8.0
ALONE_SECONDS = 20.0  # the longest wait without any worker, which is time for one to be restarted

_POLL_SECONDS = 0.2
_FIRST_POLL_SECONDS = 0.02  # the wait while no worker is ready; a tuning starts many short runs
_CHUNKS_PER_THREAD = 2  # the chunks in flight for each thread
_MOST_TRIES = 4  # the most tries of a chunk whose workers die or freeze
_KEPT = "The parts played so far are kept; the same command goes on"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Connect to the scheduler, and give the client once the cluster has a worker."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--cluster needs Dask; in the project, run pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # each failure gets one message
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address} ({error})") from None
    try:
        try:
            client.wait_for_workers(1, timeout=ALONE_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers") from None
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


def threads_of(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except (OSError, AttributeError):  # a client that has lost its scheduler closes itself
        raise InputError(f"the cluster's scheduler was lost. {_KEPT}") from None


def play_on_cluster(
    client: Any, simulator: AnySimulator, schedule: Schedule, advance: Callable[[int], None]
) -> None:
    """Play every chunk of the schedule on the workers that are ready, and keep the results."""
    chunks, workers = _Chunks(client, simulator, schedule), Workers(client)
    last_worker = time.monotonic()
    ready, last_look = dict[str, int](), 0.0
    while not chunks.are_done():
        if not ready or time.monotonic() - last_look > _POLL_SECONDS:
            threads_of(client)  # it raises if the scheduler is lost
            ready, last_look = workers.ready(), time.monotonic()
        if ready or workers.is_checking():
            last_worker = time.monotonic()
        elif time.monotonic() - last_worker > ALONE_SECONDS:
            raise InputError(f"the cluster has lost every worker. {_KEPT}")
        chunks.hand_out(ready)
        chunks.collect(_POLL_SECONDS if ready else _FIRST_POLL_SECONDS)
        advance(chunks.games_done)


class _Chunks:
    """The chunks in flight on a cluster.

    Each chunk goes to one named worker, so it is known which chunks a lost worker had.
    """

    def __init__(self, client: Any, simulator: AnySimulator, schedule: Schedule) -> None:
        self._client, self._schedule, self.games_done = client, schedule, 0
        self._order = cache(partial(order_for, simulator, fingerprint(simulator)))
        self._in_flight: dict[Any, tuple[Chunk, str]] = {}  # by future, with the worker's address
        self._waiting = deque[Chunk]()
        self._tries = Counter[Chunk]()
        self._news = threading.Event()

    def are_done(self) -> bool:
        return not self._in_flight and not self._has_waiting()

    def hand_out(self, ready: dict[str, int]) -> None:
        """Take chunks back from workers that are not ready, and keep the others' threads busy."""
        for future, (_, address) in list(self._in_flight.items()):
            if address not in ready:
                self._take_back(future)
        load = Counter(address for _, address in self._in_flight.values())
        for per_thread in range(1, _CHUNKS_PER_THREAD + 1):
            for address, threads in ready.items():
                while load[address] < per_thread * threads and self._has_waiting():
                    self._submit(self._waiting.popleft(), address)
                    load[address] += 1

    def collect(self, seconds: float) -> None:
        """Wait up to so long for a chunk to finish, and store those that have."""
        from distributed import KilledWorker

        self._news.wait(seconds)
        self._news.clear()
        for future in [future for future in self._in_flight if future.done()]:
            try:
                tables, taken = future.result(timeout=ALONE_SECONDS)
            except (KilledWorker, CancelledError, OSError):  # the chunk was lost with its worker
                threads_of(self._client)  # this raises if it was lost with the scheduler
                self._take_back(future)
                return
            chunk, _ = self._in_flight.pop(future)
            self._schedule.timed(chunk, taken)
            chunk.job.keep(chunk.deals, tables)
            self.games_done += chunk.games

    def _has_waiting(self) -> bool:
        if not self._waiting and (chunk := self._schedule.take()):
            self._waiting.append(chunk)
        return bool(self._waiting)

    def _submit(self, chunk: Chunk, address: str) -> None:
        self._tries[chunk] += 1
        arguments = __version__, self._order(chunk.job), chunk.deals
        future = self._client.submit(play_chunk, *arguments, workers=[address], pure=False)
        future.add_done_callback(lambda _: self._news.set())
        self._in_flight[future] = chunk, address

    def _take_back(self, future: Any) -> None:
        chunk, _ = self._in_flight.pop(future)
        future.release()
        if self._tries[chunk] >= _MOST_TRIES:
            raise InputError(f"workers keep dying on the same games. {_KEPT}")
        self._waiting.append(chunk)
