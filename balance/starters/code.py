"""A built-in game's folder as a plugin, which a designer can edit."""

import re
from importlib import import_module
from pathlib import Path

from balance.engine import Game
from balance.errors import InputError
from balance.games import find_game, is_game


def copied_code(game: Game, name: str) -> dict[str, bytes]:
    """Its files by their paths within the folder. The game in them is called `name`."""
    if not is_game(game.name) or game.parameters is not find_game(game.name).parameters:
        raise InputError(f"{game.title} is a plugin already, so --code has nothing to add")
    package = game.setup.__module__.rpartition(".")[0]
    folder = Path(import_module(package).__path__[0])
    files = {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        if file.suffix == ".py":
            source = _with_relative_imports(file.read_text(encoding="utf-8"), package, path)
            files[path.as_posix()] = source.replace(
                f'name="{game.name}"', f'name="{name}"'
            ).encode()
        elif file.is_file() and not {"__pycache__", "models"} & set(path.parts):
            files[path.as_posix()] = file.read_bytes()
    return files


def _with_relative_imports(source: str, package: str, path: Path) -> str:
    return re.sub(rf"\bfrom {re.escape(package)}\b\.?", f"from {'.' * len(path.parts)}", source)
