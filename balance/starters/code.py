"""A built-in game's folder as a plugin, which a designer can edit."""

from collections.abc import Iterator
from pathlib import Path

from balance.engine import Game
from balance.errors import InputError
from balance.games import find_game, folder_of, is_game, package_of


def copied_code(game: Game, name: str) -> dict[str, bytes]:
    """The game's files by their paths within its folder, with the game renamed to `name`."""
    if not is_game(game.name) or game.parameters is not find_game(game.name).parameters:
        raise InputError(f"{game.title} is a plugin already, so --code has nothing to add")
    own, base = package_of(game.name), game.setup.__module__.rpartition(".")[0]
    places = {base: Path(base.rpartition(".")[2]), own: Path()}  # another game's code goes inside
    files = {}
    for package, place in places.items():
        for path, file in _files_of(package):
            content = file.read_bytes()
            if file.suffix == ".py":
                source = _with_relative_imports(content.decode(), places, place / path)
                content = source.replace(f'name="{game.name}"', f'name="{name}"').encode()
            files[(place / path).as_posix()] = content
    return files


def _files_of(package: str) -> Iterator[tuple[Path, Path]]:
    """Yield each file's path within the package, and its full path."""
    folder = folder_of(package)
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        if file.is_file() and not {"__pycache__", "models"} & set(path.parts):
            yield path, file


def _with_relative_imports(source: str, places: dict[str, Path], path: Path) -> str:
    up = "." * len(path.parts)
    for package, place in places.items():
        inner = f"{place.name}." if place.name else ""
        source = source.replace(f"from {package}.", f"from {up}{inner}")
        source = source.replace(f"from {package} ", f"from {up}{place.name} ")
    return source
