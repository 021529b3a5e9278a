"""Importing modules that will be needed anyway, while this process waits for another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module

_wanted: ContextVar[Sequence[str]] = ContextVar("wanted", default=())


@contextmanager
def needing_later(modules: Sequence[str]) -> Iterator[None]:
    earlier = _wanted.set(modules)
    try:
        yield
    finally:
        _wanted.reset(earlier)


def use_the_wait() -> None:
    """Import the modules that this thread has said it will need."""
    for name in _wanted.get():
        import_module(name)
