"""Lets a bot's plugin import the game's plugin, by the name of its file or folder.

The import gives the module that is already loaded, wherever it lies and also on a cluster's worker.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import MappingProxyType, ModuleType

# By name, a function that loads a plugin and returns its module, or None if it has no game
Lenders = Mapping[str, Callable[[], ModuleType | None]]

_lenders: ContextVar[Lenders] = ContextVar("lenders", default=MappingProxyType({}))


@contextmanager
def lending(lenders: Lenders) -> Iterator[None]:
    """Offer these plugins to the one that is loaded within this block."""
    token = _lenders.set(lenders)
    try:
        yield
    finally:
        _lenders.reset(token)


class Borrower:
    """Serves one plugin's imports of the others, and remembers what it was given."""

    def __init__(self) -> None:
        self._lenders = _lenders.get()
        self._given: dict[str, ModuleType | None] = {}

    def spec_for(self, name: str) -> ModuleSpec | None:
        """Return how to import `name`, if it is a game's plugin or a module inside one."""
        top, dot, inside = name.partition(".")
        if not dot:
            self._given[top] = self._lenders[top]() if top in self._lenders else None
        if module := self._given.get(top):
            return ModuleSpec(name, _Alias(module.__name__ + dot + inside))
        return None

    def is_outdated(self) -> bool:
        """Return whether an import would now give another module, as after an edit to the game."""
        now = _lenders.get()
        return any(name in now and now[name]() is not given for name, given in self._given.items())


class _Alias(Loader):
    """Puts a module that has another name in the place of the one that is imported."""

    def __init__(self, true_name: str) -> None:
        self.true_name = true_name

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.true_name)
