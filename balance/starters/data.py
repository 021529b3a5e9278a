"""The data files that a new study starts from: the game's own, or the user's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.starters.roles import assign_roles
from balance.tables import DataFile


@dataclass
class StartingData:
    files: dict[str, bytes] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)  # what was read as what, and notices

    def add(self, parameter: str, file: DataFile) -> None:
        name = Path(file.path).name
        if self.files.setdefault(name, file.content) != file.content:
            raise InputError(f"two different files are called {name}; rename one")
        self.settings[parameter] = name + file.name.removeprefix(file.path)


def starting_data(game: BaseGame, sources: Sequence[str]) -> StartingData:
    data = StartingData()
    if not sources:
        for name, info in game.parameters.described().items():
            if info.is_file and info.default:
                data.add(name, info.default)
        return data
    roles, notices = assign_roles(
        game, sources, lambda files: game.read_files(game.parameters.resolve(files))
    )
    settings: dict[str, Any] = dict(roles)
    if game.complete:
        added, remarks = game.complete(game.parameters.resolve(settings))
        settings |= added
        notices += remarks
    players = game.default_players or game.players[1]
    setup = game.prepare(game.parameters.resolve(settings), players)
    taken = [f"Read {file.name} as the {role}." for role, file in roles.items()]
    data.messages = list(setup.contents or taken)
    data.messages += [f"Note: {notice}" for notice in (*notices, *setup.notices)]
    for name, value in settings.items():
        if isinstance(value, DataFile):
            data.add(name, value)
        else:
            data.settings[name] = value
    return data
