"""A saved game: what was asked for, and the moves so far."""

from pathlib import Path
from typing import Any, Literal

import pydantic

from balance.errors import InputError
from balance.system.disk import free_name, write_atomically
from balance.tables import decode, read_bytes

SAVED_GAMES = Path("reports", "saved-games")


class Request(pydantic.BaseModel, frozen=True):
    """Which game to play, as a person names it. Seats count from 1."""

    source: str  # a game's name, a study file or a result folder
    overrides: dict[str, Any] = {}  # keys of a study
    variant: str | None = None
    game: int | None = None  # the deal of a study, or the number of a stored game
    seats: tuple[int, ...] = ()  # those of the people. Without any, a person has the first


class SavedGame(pydantic.BaseModel):
    saved_game_format: Literal[1]
    folder: str  # the paths in the request are relative to it
    request: Request
    rules_key: str
    moves: list[int]
    chosen: list[int]  # as in a `Sitting`
    hinted: list[int]
    is_retry: bool = False

    @classmethod
    def read(cls, path: Path) -> "SavedGame":
        try:
            return cls.model_validate_json(decode(read_bytes(path)))
        except pydantic.ValidationError:
            raise InputError(f"{path} is no game that this version of balance play saved") from None

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode() + b"\n")


def new_file_for(game: str) -> Path:
    """Return a name that no saved game has yet."""
    return free_name(SAVED_GAMES / f"{game.replace(':', '-')}.json")
