"""The plain games in a plugin: in a script, in a folder, or handed over as an object."""

from pathlib import Path
from types import ModuleType

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.plain.authoring import GameFunction
from balance.plain.definition import PlainGame
from balance.plain.discovering import GameObject, discover
from balance.plain.openspiel import PREFIX
from balance.plain.parcel import scratch_folder
from balance.plain.playing.loading import games_in
from balance.plugins.folders import is_folder
from balance.plugins.own_files import OwnFiles
from balance.tables import DataFile


def games_of_script(
    plugin: DataFile, module: ModuleType, folder: Path, own_files: OwnFiles
) -> dict[str, PlainGame]:
    """Return the plain games of a plugin that has run in `folder`."""
    entry = Path(plugin.name).resolve()
    if is_folder(plugin):
        entry /= "__init__.py"
    elif plugin.name.startswith(PREFIX):  # its script is in no file of the user's
        folder = scratch_folder() / plugin.digest
        folder.mkdir(exist_ok=True)
        (entry := folder / "adapter.py").write_bytes(plugin.content)
    return {name: _game(one, own_files, entry, folder) for name, one in games_in(module).items()}


def games_of_object(plugin: GameObject, own_files: OwnFiles) -> dict[str, PlainGame]:
    game = _game(plugin.game, own_files, plugin.saved(), Path.cwd(), plugin.identity)
    return {game.name: game}


def _game(
    function: GameFunction, own_files: OwnFiles, entry: Path, folder: Path, identity: str = ""
) -> PlainGame:
    game, files = discover(function, entry, folder, identity)
    for file in files:
        own_files.note(file)
    return game


def with_more_bots(earlier: BaseGame, later: PlainGame, plugin: DataFile) -> PlainGame:
    """Return whichever of two games of one name imports the other, and so adds bots to it."""
    if isinstance(earlier, PlainGame):
        for small, large in ((earlier, later), (later, earlier)):
            parcel, entry = large.blueprint.parcel, Path(small.blueprint.parcel.original.entry)
            if any(Path(parcel.root, path) == entry for path in parcel.files):
                return large
    raise InputError(
        f"{plugin.name}: another plugin has a game called {later.name} too. "
        "If both add bots to it, let one import the other"
    )


def path_of(plugin: DataFile) -> Path:
    """Return the path by which a study file names a plugin. An object goes by its source file."""
    if not isinstance(plugin, GameObject):
        return Path(plugin.name)
    file = Path(plugin.game.function.__globals__.get("__file__", ""))
    return file if file.is_file() else Path(f"{plugin.game.__name__}.py")
