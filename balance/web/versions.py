"""A version: one whole study as the page holds it. It never changes, and it may be unplayable."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar

import pydantic

from balance.study.paths import parameter_of

Value = TypeVar("Value")


class Version(pydantic.BaseModel, frozen=True, extra="forbid"):
    """Rules and tables go by their keys in a study, such as `trains` or `players.2.trains`."""

    keys: dict[str, Any]  # the study's other keys, such as its players, bots and targets
    rules: dict[str, Any] = {}  # those that differ from the game's own
    tables: dict[str, str] = {}  # those that are not the game's own, by their names in the store
    # What the game has set so that a dropped file can be played, with the values that it replaced
    completed: dict[str, Any] = {}
    awaits_completion: bool = False  # a dropped file has to be mended before the game can do that

    @property
    def players(self) -> int:
        return self.keys["players"]

    @property
    def rules_in_play(self) -> dict[str, Any]:
        return self._in_play(self.rules)

    @property
    def tables_in_play(self) -> dict[str, str]:
        return self._in_play(self.tables)

    def _in_play(self, settings: Mapping[str, Value]) -> dict[str, Value]:
        """Return the settings that hold at this number of players, by parameter."""
        general = {key: value for key, value in settings.items() if key == parameter_of(key)}
        own = (key for key in settings if key.startswith(f"players.{self.players}."))
        return general | {parameter_of(key): settings[key] for key in own}

    def key_of(self, name: str) -> str:
        """Return the key that decides a parameter at this number of players."""
        scoped = f"players.{self.players}.{name}"
        return scoped if scoped in self.rules or scoped in self.tables else name

    def has_the_rules_of(self, other: Self) -> bool:
        """Say whether the other version would play the same games, if seated like this one."""
        twin = other.seated_like(self)
        return (self.rules_in_play, self.tables_in_play) == (
            twin.rules_in_play,
            twin.tables_in_play,
        )

    def seated_like(self, other: Self) -> Self:
        return self.model_copy(update={"keys": other.keys})

    def with_keys(self, **keys: Any) -> Self:
        return self.model_copy(update={"keys": self.keys | keys})

    def with_rule(self, key: str, value: Any) -> Self:
        bare = self.without(key)
        return bare.model_copy(update={"rules": bare.rules | {key: value}})

    def with_table(self, key: str, stored: str) -> Self:
        """Return the version with another table. Settings of single cells in it stay."""
        update = {"tables": self.tables | {key: stored}, "rules": _but(self.rules, key)}
        return self.model_copy(update=update | {"completed": _but(self.completed, key)})

    def without(self, key: str) -> Self:
        """Return the version with the game's own rule or table, and none of its parts set."""
        rules = {k: v for k, v in _but(self.rules, key).items() if not k.startswith(f"{key}.")}
        update = {"rules": rules, "tables": _but(self.tables, key)}
        return self.model_copy(update=update | {"completed": _but(self.completed, key)})


def _but(table: Mapping[str, Value], key: str) -> dict[str, Value]:
    return {other: value for other, value in table.items() if other != key}
