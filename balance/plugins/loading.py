"""Running a plugin, and finding a game among the plugins and the built-in ones."""

import linecache
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from balance.engine import Game, Strategy
from balance.engine.authoring.description import BaseGame
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError, located, unknown
from balance.games import find_game, game_names, is_game, template_names
from balance.plain.definition import PlainGame
from balance.plain.discovering import GameObject, rebuilt
from balance.plugins.faults import PLUGIN_FILES, blamed_on_plugins
from balance.plugins.folders import is_folder, unpacked
from balance.plugins.lending import lending
from balance.plugins.own_files import PLUGIN_PREFIX, OwnFiles
from balance.plugins.scripts import games_of_object, games_of_script, with_more_bots
from balance.tables import DataFile


@dataclass(frozen=True, eq=False)
class _Loaded:
    """A plugin whose code has run."""

    file: DataFile
    module: ModuleType
    own_files: OwnFiles
    plain_games: Mapping[str, PlainGame]


_loaded: dict[tuple[Path, DataFile], _Loaded] = {}  # by the working folder and the plugin
_plugins_behind: dict[BaseGame, tuple[DataFile, ...]] = {}
_lock = threading.RLock()


def _load(plugin: DataFile, plugins: Sequence[DataFile]) -> _Loaded:
    """Run the plugin, unless it has run already and no file that it read has changed since.

    It can import any of the other `plugins` that has a compiled game.
    """
    key, others = (Path.cwd(), plugin), [other for other in plugins if other != plugin]
    lenders = {Path(one.name).resolve().stem: partial(_lent, one, others) for one in others}
    with _lock, lending(lenders):
        if earlier := _loaded.get(key):
            if not earlier.own_files.have_changed():
                earlier.own_files.forget_modules_of_other_folders()
                return earlier
            earlier.own_files.forget_modules()
        _loaded[key] = _run(plugin)
        return _loaded[key]


def _lent(plugin: DataFile, plugins: Sequence[DataFile]) -> ModuleType | None:
    module = _load(plugin, plugins).module
    return module if isinstance(getattr(module, "GAME", None), Game) else None


def _run(plugin: DataFile) -> _Loaded:
    home = Path(plugin.name).resolve().parent
    own_files = OwnFiles(home)
    if isinstance(plugin, GameObject):
        return _Loaded(
            plugin, ModuleType(plugin.name), own_files, games_of_object(plugin, own_files)
        )
    with blamed_on_plugins(), redirect_stdout(sys.stderr):  # standard output may be for JSON
        run, folder = _run_folder if is_folder(plugin) else _run_file, Path.cwd()
        try:
            module = run(plugin, own_files)
        except FileNotFoundError as error:
            if folder == home or not (error.filename and (home / error.filename).exists()):
                raise
            with chdir(folder := home):  # the script is meant to be run from its own folder
                module = _run_file(plugin, own_files)
    plain = games_of_script(plugin, module, folder, own_files)
    if not (isinstance(getattr(module, "GAME", None), Game) or _bots_of(module) or plain):
        raise InputError(
            f"{plugin.name}: a plugin needs a function under @balance.game, GAME = Game(…), "
            'or BOTS = {"game": [Strategy(…)]}'
        )
    return _Loaded(plugin, module, own_files, plain)


def _run_file(plugin: DataFile, own_files: OwnFiles) -> ModuleType:
    """Run a single-file plugin from its bytes, since a stale .pyc can outlive a quick edit."""
    module = ModuleType(f"{PLUGIN_PREFIX}{digest(plugin.name.encode() + plugin.content)}")
    module.__file__ = str(own_files.folder / Path(plugin.name).resolve().name)
    sys.modules[module.__name__] = module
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
    return [path for plugin in plugins for path in _load(plugin, plugins).own_files.paths]


def plugins_behind(game: BaseGame) -> tuple[DataFile, ...]:
    """The plugins that define this game, or that add bots to it."""
    return _plugins_behind.get(game, ())


def maker_of(game: BaseGame) -> Callable[[], BaseGame]:
    """Return a function that can be sent to another machine, and gives this game there."""
    if isinstance(game, PlainGame):
        return partial(rebuilt, game.blueprint)
    return partial(game_with, game.name, plugins_behind(game))


def _bots_of(module: ModuleType) -> Mapping[str, Sequence[Strategy]]:
    bots = getattr(module, "BOTS", None)
    return bots if isinstance(bots, Mapping) else {}


def games_of(plugins: Sequence[DataFile]) -> dict[str, BaseGame]:
    """The games that the plugins define. They hide built-in ones of the same name."""
    return _games_of([_load(plugin, plugins) for plugin in plugins])


def _games_of(plugins: Sequence[_Loaded]) -> dict[str, BaseGame]:
    games: dict[str, BaseGame] = {}
    for plugin in plugins:
        game = getattr(plugin.module, "GAME", None)
        is_own = isinstance(game, Game) and not (
            is_game(game.name) and game is find_game(game.name)
        )
        if is_own and game and games.setdefault(game.name, game) is not game:
            raise InputError(
                f"{plugin.file.name}: another plugin has a game called {game.name} too"
            )
        for name, plain in plugin.plain_games.items():
            games[name] = with_more_bots(games.get(name, plain), plain, plugin.file)
    return games


def game_with(name: str, plugins: Sequence[DataFile] = ()) -> BaseGame:
    """The game called `name`, with the bots that the plugins add to it."""
    return _game_with(name, tuple(_load(plugin, plugins) for plugin in plugins))


def added_bots(name: str, plugins: Sequence[DataFile]) -> list[str]:
    """The names of the bots that the plugins add to a game."""
    plain = games_of(plugins).get(name) or find_game(name)
    return [bot.name for bot in game_with(name, plugins).bots[len(plain.bots) :]]


@cache
def _game_with(name: str, plugins: tuple[_Loaded, ...]) -> BaseGame:
    own = _games_of(plugins)

    def find(wanted: str) -> BaseGame:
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
    if isinstance(game, Game):  # a plain game carries its own files
        _plugins_behind[game] = tuple(dict.fromkeys(behind))
    return game


def _with_bots(game: BaseGame, bots: Sequence[Strategy]) -> Game:
    if not isinstance(game, Game):
        raise InputError(f"{game.name} is a plain function, so its bots go under @GAME.bot")
    try:
        return replace(game, bots=(*game.bots, *bots))
    except ValueError as error:
        raise InputError(str(error)) from None
