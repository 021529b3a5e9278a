"""`balance init`: a commented study, the game's data files, and its code if wanted."""

from collections.abc import Sequence
from pathlib import Path

from balance.engine import Game
from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.games import find_game, template_names
from balance.plugins import game_with
from balance.plugins.folders import files_of, is_folder
from balance.starters.code import copied_code
from balance.starters.data import starting_data
from balance.starters.python import PYTHON, neighbours_of, python_files
from balance.starters.study import commented_study
from balance.starters.templates import STUDY, template_files
from balance.system.disk import write_atomically
from balance.tables import DataFile


def init(
    name: str, folder: Path, sources: Sequence[str], code: bool, plugins: Sequence[DataFile]
) -> tuple[list[Path], list[str]]:
    """Write the files, and return their paths and messages for the user. No file is replaced."""
    if name == PYTHON and not plugins:
        files, messages = python_files(sources)
    elif name in template_names() and not plugins:
        files, messages = template_files(find_game(name), sources)
    else:
        files, messages = _game_files(game_with(name, plugins), sources, code, plugins)
    for file, content in files.items():
        path = folder / file
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path} exists already; choose another folder")
    for file, content in files.items():
        write_atomically(folder / file, content)
    return [folder / file for file in files], messages


def _game_files(
    game: BaseGame, sources: Sequence[str], code: bool, plugins: Sequence[DataFile]
) -> tuple[dict[str, bytes], list[str]]:
    data = starting_data(game, sources)
    files, listed, name = dict(data.files), [], game.name
    for plugin in plugins:
        listed.append(Path(plugin.name).resolve().name)
        if is_folder(plugin):
            files |= _within(listed[-1], files_of(plugin))
        else:
            files[listed[-1]] = plugin.content
    files |= neighbours_of(game)
    if code:
        if not isinstance(game, Game):
            raise InputError("--code copies a built-in game, and a plugin is copied without it")
        name = f"my-{game.name}"
        listed.append(name.replace("-", "_"))
        files |= _within(listed[-1], copied_code(game, name))
    study = commented_study(game, name, listed, data.settings)
    return {STUDY: study.encode(), **files}, data.messages


def _within(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}
