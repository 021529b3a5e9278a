"""The data files that a new study starts from: the game's own, or the user's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.engine import Game, Setup
from balance.errors import InputError, NoSuchTable
from balance.tables import DataFile, worksheet_names


@dataclass
class StartingData:
    files: dict[str, bytes] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def add(self, parameter: str, file: DataFile) -> None:
        name = Path(file.name.removesuffix(f"#{file.sheet}")).name
        if self.files.setdefault(name, file.content) != file.content:
            raise InputError(f"two different files are called {name}; rename one")
        self.settings[parameter] = f"{name}#{file.sheet}" if file.sheet else name


def starting_data(game: Game, sources: Sequence[DataFile]) -> StartingData:
    data = StartingData()
    described = {name: info for name, info in game.parameters.described().items() if info.is_file}
    if not sources:
        for name, info in described.items():
            if info.default:
                data.add(name, info.default)
        return data
    if not described:
        raise InputError(f"{game.title} has no data file that --from could replace")
    settings: dict[str, Any] = dict(_assigned(game, list(described), sources))
    if game.complete:
        added, data.notices = game.complete(game.parameters.resolve(settings))
        settings |= added
    data.notices += _prepared(game, settings, game.default_players or game.players[1]).notices
    for name, value in settings.items():
        if isinstance(value, DataFile):
            data.add(name, value)
        else:
            data.settings[name] = value
    return data


def _assigned(game: Game, names: list[str], sources: Sequence[DataFile]) -> dict[str, DataFile]:
    """Each parameter in turn takes the first table that has its columns. A workbook may hold
    other sheets too, but each file must be of some use."""
    tables = [(source, table) for source in sources for table in _tables(source)]
    found: dict[str, DataFile] = {}
    used, misfits = set(), dict[DataFile, InputError]()
    for name in names:
        for source, table in (pair for pair in tables if pair[1] not in found.values()):
            try:
                game.read_files(game.parameters.resolve(found | {name: table}))
            except NoSuchTable as misfit:
                misfits.setdefault(source, misfit)
                continue
            found[name] = table
            used.add(source)
            break
        if not found:
            raise misfits[sources[0]]
    for source in (source for source in sources if source not in used):
        raise misfits.get(source) or InputError(f"{source.name}: {game.title} takes no more files")
    return found


def _tables(source: DataFile) -> Iterator[DataFile]:
    sheets = [] if source.sheet else worksheet_names(source)
    if len(sheets) < 2:
        yield source
    for sheet in sheets * (len(sheets) > 1):
        yield replace(source, name=f"{source.name}#{sheet}", sheet=sheet)


def _prepared(game: Game, settings: dict[str, Any], players: int) -> Setup:
    return game.prepare(game.parameters.resolve(settings), players)
