"""Running a game's script in a worker. A worker has one script loaded at a time."""

import linecache
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import invalidate_caches
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from balance.plain.authoring import GameFunction
from balance.plain.playing.faults import Fault, guarded
from balance.plain.playing.orders import Script
from balance.system.libraries import is_local

PICKLED = ".pickle"  # the suffix of a game that was handed over as an object
_MODULE = "balance_script"


@dataclass(frozen=True)
class Loaded:
    script: Script
    game: GameFunction


_loaded: list[Loaded] = []
_before_loading: list[tuple[frozenset[str], list[str]]] = []  # the modules' names, and `sys.path`


def run(script: Script, task: Callable[..., Any], *arguments: Any) -> Any:
    """Call `task` with the loaded game and the arguments. This is what a worker is asked to do."""
    return run_unloaded(script, lambda _: task(loaded(script), *arguments))


def run_unloaded(script: Script, task: Callable[..., Any], *arguments: Any) -> Any:
    """Call a task that takes the script, and loads it by itself."""
    try:
        return guarded(script, lambda: task(script, *arguments))
    except Fault:
        unload()  # the game may have been stopped in the middle of changing its globals
        raise


def loaded(script: Script) -> Loaded:
    return _loaded[0] if _loaded and _loaded[0].script == script else load(script)


def load(script: Script) -> Loaded:
    """Run the script anew, and forget the last one."""
    unload()
    _before_loading.append((frozenset(sys.modules), list(sys.path)))
    os.chdir(script.folder)
    sys.path[:0] = script.paths
    invalidate_caches()
    linecache.checkcache()
    _loaded.append(Loaded(script, _game_in(script)))
    return _loaded[0]


def authors_modules() -> dict[str, ModuleType]:
    """Return the author's modules that the loaded script has imported so far, with itself."""
    new = [name for known, _ in _before_loading for name in sys.modules.keys() - known]
    return {name: sys.modules[name] for name in sorted(new) if _is_authors(sys.modules[name])}


def unload() -> None:
    for name in authors_modules():
        del sys.modules[name]
    if _before_loading:
        sys.path[:] = _before_loading.pop()[1]
    _loaded.clear()


def _game_in(script: Script) -> GameFunction:
    entry = Path(script.entry)
    if entry.suffix == PICKLED:
        game, sources = pickle.loads(entry.read_bytes())
        for name, lines in sources.items():  # a notebook's cells are in no file
            linecache.cache[name] = 0, None, lines, name
        return game
    spec = spec_from_file_location(_MODULE, entry)
    assert spec
    module = sys.modules[_MODULE] = module_from_spec(spec)
    exec(compile(decode_source(entry.read_bytes()), entry, "exec", dont_inherit=True), vars(module))
    return games_in(module)[script.game]


def games_in(module: ModuleType) -> dict[str, GameFunction]:
    """Return a module's plain games by name. Those that it defines come before those it imports."""
    found = [value for value in vars(module).values() if isinstance(value, GameFunction)]
    found.sort(key=lambda game: game.function.__module__ != module.__name__)
    return {game.declaration.name: game for game in found}


def _is_authors(module: ModuleType) -> bool:
    about = getattr(module, "__dict__", {})
    places = [about["__file__"]] if about.get("__file__") else about.get("__path__") or []
    return any(isinstance(place, str) and is_local(Path(place).absolute()) for place in places)
