"""Running a plugin, and finding a game among the plugins and the built-in ones."""

import linecache
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from types import ModuleType

from balance.engine import Game, Strategy
from balance.engine.compiler.stamp import digest
from balance.engine.playing.simulator import Simulator
from balance.errors import InputError, located, unknown
from balance.games import find_game, game_names, is_game, template_names
from balance.plugins.faults import PLUGIN_FILES, blamed_on_plugins
from balance.plugins.folders import is_folder, unpacked
from balance.tables import DataFile


@cache
def _module(plugin: DataFile) -> ModuleType:
    """From its bytes, since a stale .pyc can outlive a quick edit. `name` must be its path."""
    with blamed_on_plugins():
        module = _run_folder(plugin) if is_folder(plugin) else _run_file(plugin)
    if not (isinstance(getattr(module, "GAME", None), Game) or _bots_of(module)):
        raise InputError(
            f'{plugin.name}: a plugin needs GAME = Game(…), or BOTS = {{"game": [Strategy(…)]}}'
        )
    return module


def _run_file(plugin: DataFile) -> ModuleType:
    module = ModuleType(f"balance_plugin_{digest(plugin.name.encode() + plugin.content)}")
    module.__file__, sys.modules[module.__name__] = plugin.name, module
    PLUGIN_FILES[plugin.name] = plugin.name
    try:
        source = decode_source(plugin.content)
    except (SyntaxError, UnicodeError):
        raise InputError(f"{plugin.name}: this is not Python source in UTF-8") from None
    linecache.cache[plugin.name] = len(source), None, source.splitlines(True), plugin.name
    exec(compile(source, plugin.name, "exec", dont_inherit=True), vars(module))
    return module


def _run_folder(plugin: DataFile) -> ModuleType:
    """The package is named after its code alone, so that an edit to its data costs no compile."""
    folder = unpacked(plugin)
    sources = {file: file.relative_to(folder) for file in sorted(folder.rglob("*.py"))}
    PLUGIN_FILES.update({str(file): str(plugin.name / own) for file, own in sources.items()})
    name = f"balance_plugin_{digest(b''.join(file.read_bytes() for file in sources))}"
    for earlier in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[earlier]
    spec = spec_from_file_location(name, folder / "__init__.py")
    assert spec
    assert spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except InputError as error:
        raise InputError(str(error).replace(str(folder), plugin.name)) from None
    return module


def fingerprint(simulator: Simulator, plugins: Sequence[DataFile]) -> dict[str, str]:
    """Of all the code that plays. A folder counts whole, since any of its files may be read."""
    folders = sorted(plugin.digest for plugin in plugins if is_folder(plugin))
    whole = {"plugin's folder": digest("".join(folders).encode())} if folders else {}
    return simulator.fingerprint() | whole


def _bots_of(module: ModuleType) -> Mapping[str, Sequence[Strategy]]:
    bots = getattr(module, "BOTS", None)
    return bots if isinstance(bots, Mapping) else {}


def games_of(plugins: Sequence[DataFile]) -> dict[str, Game]:
    """The games that the plugins define. They hide built-in ones of the same name."""
    games: dict[str, Game] = {}
    for plugin in plugins:
        game = getattr(_module(plugin), "GAME", None)
        is_own = isinstance(game, Game) and not (
            is_game(game.name) and game is find_game(game.name)
        )
        if is_own and game and games.setdefault(game.name, game) is not game:
            raise InputError(f"{plugin.name}: another plugin has a game called {game.name} too")
    return games


def game_with(name: str, plugins: Sequence[DataFile] = ()) -> Game:
    """The game called `name`, with the bots that the plugins add to it."""
    return _game_with(name, tuple(plugins))


def added_bots(name: str, plugins: Sequence[DataFile]) -> list[str]:
    """The names of the bots that the plugins add to a game."""
    plain = games_of(plugins).get(name) or find_game(name)
    return [bot.name for bot in game_with(name, plugins).bots[len(plain.bots) :]]


@cache
def _game_with(name: str, plugins: tuple[DataFile, ...]) -> Game:
    own = games_of(plugins)

    def find(wanted: str) -> Game:
        if own and wanted not in own and not is_game(wanted):
            raise unknown("game", wanted, [*own, *game_names(), *template_names()])
        return own.get(wanted) or find_game(wanted)

    game = plain = find(name)
    for plugin in plugins:
        for target, bots in _bots_of(_module(plugin)).items():
            with located(f"{plugin.name}: BOTS"):
                if not isinstance(bots, Sequence) or not all(isinstance(b, Strategy) for b in bots):
                    raise InputError(f"{target} needs a list of Strategy(…)")
                if find(target) is plain:
                    game = _with_bots(game, bots)
    return game


def _with_bots(game: Game, bots: Sequence[Strategy]) -> Game:
    try:
        return replace(game, bots=(*game.bots, *bots))
    except ValueError as error:
        raise InputError(str(error)) from None
