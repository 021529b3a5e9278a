"""`balance init python`: a plain game with its sheet and its study, to edit into your own."""

from collections.abc import Sequence
from pathlib import Path

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.games import folder_of
from balance.plain.definition import PlainGame
from balance.starters.templates import STUDY

PYTHON = "python"
PYTHON_SCRIPT = folder_of("templates.python") / "market.py"


def python_files(sources: Sequence[str]) -> tuple[dict[str, bytes], list[str]]:
    if sources:
        raise InputError(
            "init python takes no --from, since the game names the columns that it reads. "
            "Put your file into the new folder, and name it in the game's balance.Sheet(…)"
        )
    names = STUDY, PYTHON_SCRIPT.name, "cards.csv"
    return {name: PYTHON_SCRIPT.with_name(name).read_bytes() for name in names}, []


def neighbours_of(game: BaseGame) -> dict[str, bytes]:
    """Return the modules, data files and sheets that lie beside a plain game's script."""
    if not isinstance(game, PlainGame):
        return {}
    parcel = game.blueprint.parcel
    home = Path(parcel.original.entry).parent
    files = {Path(parcel.root, path): content for path, content in parcel.files.items()}
    files |= {home / sheet.path: sheet.content for sheet in game.blueprint.sheets.values()}
    inside = {file: content for file, content in files.items() if file.is_relative_to(home)}
    return {file.relative_to(home).as_posix(): content for file, content in inside.items()}
