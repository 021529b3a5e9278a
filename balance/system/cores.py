"""Runs Python work on all cores, such as drawing pictures or analysing a large sweep."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_FOR_A_PROCESS = 2  # items
_MOST_PROCESSES = 8  # each takes memory

_most_cores = ContextVar("most_cores", default=_MOST_PROCESSES)
_inherited: list[Any] = []  # in a forked process: the function and the items


@contextmanager
def using_at_most(cores: int | None) -> Iterator[None]:
    earlier = _most_cores.set(cores or _MOST_PROCESSES)
    try:
        yield
    finally:
        _most_cores.reset(earlier)


def on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Map a function over items in parallel. It may run in a fork, where side effects are lost.

    An item that fails there is done again here, where its error can be explained.
    """
    processes = min(_cores(), len(items) // _FEWEST_FOR_A_PROCESS)
    if processes < 2 or not _can_fork():
        yield from map(function, items)
        return
    with _forks(processes, function, items) as futures:
        for item in items:
            future = futures.popleft() if futures else None  # so that its result is not kept
            yield future.result() if future and not future.exception() else function(item)


@contextmanager
def spare_core(work: Callable[[], None]) -> Iterator[Callable[[], bool]]:
    """Give a function that starts `work` in a fork, once, and says whether it did.

    Nothing may depend on the work: its errors are ignored, and it is ended with the block.
    """
    started: list[Any] = []

    def do_quietly() -> None:
        _start()
        with suppress(Exception):
            work()

    def start() -> bool:
        if not started and _cores() > 1 and _can_fork():
            process = multiprocessing.get_context("fork").Process(target=do_quietly, daemon=True)
            with suppress(OSError):
                process.start()
                started.append(process)
                return True
        return False

    try:
        yield start
    finally:
        for process in started:
            process.kill()
            process.join()


def _cores() -> int:
    return min(cpu_count(), _most_cores.get(), _MOST_PROCESSES)


@contextmanager
def _forks(processes: int, function: Any, items: Sequence[Any]) -> Iterator[deque[Future[Any]]]:
    """Start a future for each item, or for fewer if the system has no room for processes."""
    futures: deque[Future[Any]] = deque()
    context, others = multiprocessing.get_context("fork"), multiprocessing.active_children()
    with ExitStack() as stack:
        with suppress(OSError, BrokenExecutor):
            stack.callback(_end_children, others)
            pool = ProcessPoolExecutor(processes, context, _start, (function, items))
            stack.callback(pool.shutdown, cancel_futures=True)
            futures.extend(pool.submit(_do, number) for number in range(len(items)))
        yield futures


def _end_children(but: Sequence[Any]) -> None:
    """End the waiting processes of a pool that could start only some of them."""
    for child in multiprocessing.active_children():
        if child not in but:
            child.kill()


def _can_fork() -> bool:
    """Whether forking is safe.

    Only a fork inherits closures, but it would also inherit the locks that other threads hold.
    """
    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return sys.platform == "linux" and is_alone


def _start(*work: Any) -> None:
    _inherited[:] = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()


def _leave_with_the_parent() -> None:
    """Exit when the parent process dies, to release the folder lock."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _do(number: int) -> Any:
    function, items = _inherited
    return function(items[number])
