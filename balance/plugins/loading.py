"""Running a plugin, and finding a game among the plugins and the built-in ones."""

import linecache
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from balance.engine import Game, Strategy
from balance.engine.authoring.description import BaseGame
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError, located, unknown
from balance.games import find_game, game_names, is_game, template_names
from balance.plugins.faults import PLUGIN_FILES, blamed_on_plugins
from balance.plugins.folders import is_folder, unpacked
from balance.plugins.own_files import PLUGIN_PREFIX, OwnFiles
from balance.tables import DataFile


@dataclass(frozen=True, eq=False)
class _Loaded:
    """A plugin whose code has run."""

    file: DataFile
    module: ModuleType
    own_files: OwnFiles


_loaded: dict[tuple[Path, DataFile], _Loaded] = {}  # by the working folder and the plugin
_plugins_behind: dict[BaseGame, tuple[DataFile, ...]] = {}
_lock = threading.RLock()


def _load(plugin: DataFile) -> _Loaded:
    """Run the plugin, unless it has run already and no file that it read has changed since."""
    key = Path.cwd(), plugin
    with _lock:
        if earlier := _loaded.get(key):
            if not earlier.own_files.have_changed():
                earlier.own_files.forget_modules_of_other_folders()
                return earlier
            earlier.own_files.forget_modules()
        own_files = OwnFiles(Path(plugin.name).resolve().parent)
        with blamed_on_plugins():
            module = (_run_folder if is_folder(plugin) else _run_file)(plugin, own_files)
        if not (isinstance(getattr(module, "GAME", None), Game) or _bots_of(module)):
            raise InputError(
                f'{plugin.name}: a plugin needs GAME = Game(…), or BOTS = {{"game": [Strategy(…)]}}'
            )
        _loaded[key] = _Loaded(plugin, module, own_files)
        return _loaded[key]


def _run_file(plugin: DataFile, own_files: OwnFiles) -> ModuleType:
    """Run a single-file plugin from its bytes, since a stale .pyc can outlive a quick edit."""
    module = ModuleType(f"{PLUGIN_PREFIX}{digest(plugin.name.encode() + plugin.content)}")
    module.__file__, sys.modules[module.__name__] = plugin.name, module
    PLUGIN_FILES[plugin.name] = plugin.name
    try:
        source = decode_source(plugin.content)
    except (SyntaxError, UnicodeError):
        raise InputError(f"{plugin.name}: this is not Python source in UTF-8") from None
    linecache.cache[plugin.name] = len(source), None, source.splitlines(True), plugin.name
    with own_files.importing(module.__name__, [plugin.content]):
        exec(compile(source, plugin.name, "exec", dont_inherit=True), vars(module))
    return module


def _run_folder(plugin: DataFile, own_files: OwnFiles) -> ModuleType:
    """Import a folder plugin.

    Its name hashes only its code, so an edit to data needs no compile.
    """
    folder = unpacked(plugin)
    sources = {file: file.relative_to(folder) for file in sorted(folder.rglob("*.py"))}
    PLUGIN_FILES.update({str(file): str(plugin.name / own) for file, own in sources.items()})
    code = [file.read_bytes() for file in sources]
    name = f"{PLUGIN_PREFIX}{digest(b''.join(code))}"
    for earlier in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[earlier]
    spec = spec_from_file_location(name, folder / "__init__.py")
    assert spec
    assert spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        with own_files.importing(name, code):
            spec.loader.exec_module(module)
    except InputError as error:
        raise InputError(str(error).replace(str(folder), plugin.name)) from None
    return module


def files_read_by(plugins: Sequence[DataFile]) -> list[Path]:
    """The local modules and files that these plugins have read by themselves so far."""
    return [path for plugin in plugins for path in _load(plugin).own_files.paths]


def plugins_behind(game: BaseGame) -> tuple[DataFile, ...]:
    """The plugins that define this game, or that add bots to it."""
    return _plugins_behind.get(game, ())


def _bots_of(module: ModuleType) -> Mapping[str, Sequence[Strategy]]:
    bots = getattr(module, "BOTS", None)
    return bots if isinstance(bots, Mapping) else {}


def games_of(plugins: Sequence[DataFile]) -> dict[str, Game]:
    """The games that the plugins define. They hide built-in ones of the same name."""
    return _games_of([_load(plugin) for plugin in plugins])


def _games_of(plugins: Sequence[_Loaded]) -> dict[str, Game]:
    games: dict[str, Game] = {}
    for plugin in plugins:
        game = getattr(plugin.module, "GAME", None)
        is_own = isinstance(game, Game) and not (
            is_game(game.name) and game is find_game(game.name)
        )
        if is_own and game and games.setdefault(game.name, game) is not game:
            raise InputError(
                f"{plugin.file.name}: another plugin has a game called {game.name} too"
            )
    return games


def game_with(name: str, plugins: Sequence[DataFile] = ()) -> Game:
    """The game called `name`, with the bots that the plugins add to it."""
    return _game_with(name, tuple(map(_load, plugins)))


def added_bots(name: str, plugins: Sequence[DataFile]) -> list[str]:
    """The names of the bots that the plugins add to a game."""
    plain = games_of(plugins).get(name) or find_game(name)
    return [bot.name for bot in game_with(name, plugins).bots[len(plain.bots) :]]


@cache
def _game_with(name: str, plugins: tuple[_Loaded, ...]) -> Game:
    own = _games_of(plugins)

    def find(wanted: str) -> Game:
        if own and wanted not in own and not is_game(wanted):
            raise unknown("game", wanted, [*own, *game_names(), *template_names()])
        return own.get(wanted) or find_game(wanted)

    game = plain = find(name)
    behind = [plugin.file for plugin in plugins if name in _games_of([plugin])]
    for plugin in plugins:
        for target, bots in _bots_of(plugin.module).items():
            with located(f"{plugin.file.name}: BOTS"):
                if not isinstance(bots, Sequence) or not all(isinstance(b, Strategy) for b in bots):
                    raise InputError(f"{target} needs a list of Strategy(…)")
                if find(target) is plain:
                    game = _with_bots(game, bots)
                    behind.append(plugin.file)
    _plugins_behind[game] = tuple(dict.fromkeys(behind))
    return game


def _with_bots(game: Game, bots: Sequence[Strategy]) -> Game:
    try:
        return replace(game, bots=(*game.bots, *bots))
    except ValueError as error:
        raise InputError(str(error)) from None
