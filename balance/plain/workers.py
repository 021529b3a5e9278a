"""The processes that run plain games. They are joblib's, and are kept between batches.

A thread borrows one for a call and waits for it, so the executor's threads use all cores.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from balance.plain.playing.faults import Fault
from balance.plain.playing.starting import start_worker
from balance.system.waiting import use_the_wait

# With one hash seed everywhere, even a game that slips through its trial can be repeated.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_IDLE_SECONDS = 600
_POLL_SECONDS = 0.05

_idle: list[Any] = []  # the one that was used last is at the end
_lock = threading.Lock()


class Stopped(Exception):
    """The caller no longer wanted the result."""


def in_a_worker(
    function: Callable[..., Any], *arguments: Any, should_stop: Callable[[], bool] = lambda: False
) -> Any:
    """Call a function in a worker. A fault in the game raises Fault."""
    with _lock:
        worker = _idle.pop() if _idle else _new_worker()
    is_usable = False
    try:
        future = worker.submit(function, *arguments)
        use_the_wait()
        while not wait([future], _POLL_SECONDS).done:
            if should_stop():
                raise Stopped
        error = future.exception()
        if isinstance(error, BrokenExecutor):
            raise Fault("The game's process has died, as after os._exit or a crash in a library.")
        is_usable = not (isinstance(error, Fault) and error.is_stuck)
        return future.result()
    finally:
        if is_usable:
            with _lock:
                _idle.append(worker)
        else:
            worker.shutdown(wait=False, kill_workers=True)


def warm_up(count: int) -> None:
    """Start workers until so many are idle, without waiting for them."""
    with _lock:
        _idle[:0] = [_new_worker() for _ in range(count - len(_idle))]


def dismiss() -> None:
    """End the idle workers, and the threads that feed them."""
    with _lock:
        while _idle:
            _idle.pop().shutdown(kill_workers=True)


def _new_worker() -> Any:
    # A cluster's worker may be a daemon, and Python lets no daemon have children, for fear that
    # they outlive it. Ours leave with their parent.
    multiprocessing.current_process().daemon = False
    worker = ProcessPoolExecutor(
        1, timeout=_IDLE_SECONDS, initializer=start_worker, initargs=(os.getpid(),), env=ENVIRONMENT
    )
    worker.submit(os.getpid)  # a first task starts the process
    return worker
