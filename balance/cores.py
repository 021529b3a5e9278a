"""Python work on all cores: drawing pictures, and analysing a large sweep."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_FOR_A_PROCESS = 2  # items
_MOST_PROCESSES = 8  # each takes memory

_inherited: list[Any] = []  # in a forked process: the function and the items


def on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """As `map`. The function may run in a fork, so nothing but its result must matter.

    An item that fails there is done again here, where its error can be explained.
    """
    processes = min(cpu_count(), len(items) // _FEWEST_FOR_A_PROCESS, _MOST_PROCESSES)
    if processes < 2 or not _can_fork():
        yield from map(function, items)
        return
    pool = ProcessPoolExecutor(
        processes, multiprocessing.get_context("fork"), _start, (function, items)
    )
    try:
        futures = deque(pool.submit(_do, number) for number in range(len(items)))
        for item in items:
            future = futures.popleft()  # so that its result is not kept
            yield function(item) if future.exception() else future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """Only a fork inherits closures. It would also inherit the locks that other threads hold."""
    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return sys.platform == "linux" and is_alone


def _start(*work: Any) -> None:
    _inherited[:] = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()


def _leave_with_the_parent() -> None:
    """Or a run that was killed would go on holding its folder."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _do(number: int) -> Any:
    function, items = _inherited
    return function(items[number])
