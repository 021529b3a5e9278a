"""`balance init`: a commented study, the game's data files, and its code if wanted."""

from collections.abc import Sequence
from pathlib import Path

from balance.errors import InputError
from balance.plugins import game_with
from balance.runs.disk import write_atomically
from balance.starters.bundling import bundled
from balance.starters.data import starting_data
from balance.starters.study import commented_study
from balance.tables import DataFile

STUDY = "study.toml"


def init(
    name: str, folder: Path, sources: Sequence[str], code: bool, plugins: Sequence[DataFile]
) -> tuple[list[Path], list[str]]:
    """Writes the files, and returns them with what to tell the user. It never replaces a file."""
    game = game_with(name, plugins)
    data = starting_data(game, sources)
    files = data.files | {Path(plugin.name).name: plugin.content for plugin in plugins}
    listed, name = [Path(plugin.name).name for plugin in plugins], game.name
    if code:
        name, file = f"my-{game.name}", f"my_{game.name.replace('-', '_')}.py"
        files[file] = bundled(game, name).encode()
        listed.append(file)
    files = {STUDY: commented_study(game, name, listed, data.settings).encode(), **files}
    for file, content in files.items():
        path = folder / file
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path} exists already; choose another folder")
    for file, content in files.items():
        write_atomically(folder / file, content)
    return [folder / file for file in files], data.messages
