"""A function's keywords as a game's parameters, and those as the keywords of one game."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
import pydantic

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.component_files import pack_tables, table
from balance.engine.authoring.description import Setup
from balance.engine.authoring.parameter_info import (
    RULES,
    Names,
    Numbers,
    as_list,
    for_seats,
    parameter,
    show_value,
)
from balance.engine.authoring.parameters import Parameters
from balance.engine.authoring.records import Array, field
from balance.engine.authoring.roles import RoleDealing, rules_with_roles
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError
from balance.plain.authoring import Declaration, Rule, Sheet
from balance.plain.playing.orders import Settings
from balance.plain.sheets import components_of
from balance.tables import DataFile
from balance.words import capital, spaced

_Reals = Annotated[tuple[float, ...], pydantic.BeforeValidator(as_list)]
_DIGEST_BYTES = 24


class PlainRules(BaseRules):
    """The rules of a plain game. Their bytes are a hash of the settings, which lie beside them."""

    digest: Array = field("u1", _DIGEST_BYTES)

    @property
    def settings(self) -> Settings:
        return vars(self)["_settings"]

    def copy(self) -> Self:
        twin = super().copy()
        vars(twin)["_settings"] = self.settings
        return twin


def parameters_of(game: Declaration, files: Mapping[str, DataFile]) -> type[Parameters]:
    """Make the class of a game's parameters. `files` are its sheets."""
    fields: dict[str, Any] = {}
    for name, about in game.rules.items():
        if name == "players" or (name == "roles" and game.roles):
            raise InputError(f"no keyword can be called {name}; the function has game.{name}")
        if not _is_free(name):
            raise InputError(f"the name {name} is taken, so no keyword can have it")
        if isinstance(about, Sheet):
            components, file = components_of(name, files[name], about.types)
            description = about.description or f"The {spaced(name)}"
            fields[name] = DataFile, table(components, file, description, RULES)
            components.own_sheets.clear()  # so that the function gets any file's rows in its order
        else:
            fields[name] = _field(name, about)
    if game.roles:
        about_roles = "Each seat's role. If empty, they are dealt evenly"
        fields["roles"] = Names, parameter((), about_roles, choices=game.roles)
    return _model(fields)


def _is_free(name: str) -> bool:
    return not (name.startswith("_") or hasattr(Parameters, name))


def _model(fields: Mapping[str, Any]) -> type[Parameters]:
    return pydantic.create_model("Rules", __base__=Parameters, **fields)


def _field(name: str, rule: Rule) -> tuple[Any, Any]:
    """Return a keyword's type and its declaration. A dict becomes a group, such as `goods.iron`."""
    default = rule.default
    if isinstance(default, dict):
        if taken := [key for key in default if not _is_free(key)]:
            raise InputError(f"{name}: the name {taken[0]} is taken, so no key can have it")
        limits: Any = {"low": rule.low, "high": rule.high, "choices": rule.choices}
        group = _model({k: _field(f"{name}: {k}", Rule(v, **limits)) for k, v in default.items()})
        return group, group()
    kind: Any = type(default)
    if rule.per_seat or kind in (list, tuple):
        default = tuple(as_list(default))
        types = set(map(type, default))
        kind = Names if str in types else _Reals if float in types else Numbers
    return kind, parameter(
        default,
        rule.description or capital(spaced(name)),
        RULES,
        low=rule.low,
        high=rule.high,
        choices=rule.choices,
        per_seat=rule.per_seat,
        label=rule.label,
    )


def pack(game: Declaration, parameters: Parameters, players: int) -> Setup:
    rules = PlainRules()
    rules.players = players
    members, notices, contents = pack_tables(parameters, rules)
    tables = {name: info.about.table for name, info in parameters.described().items()}
    settings = Settings(
        players,
        keywords={
            name: _argument(getattr(parameters, name), about.default, players * about.per_seat)
            for name, about in game.rules.items()
            if isinstance(about, Rule)
        },
        sheets={name: about.rows(parameters) for name, about in tables.items() if about},
        role_dealing=_role_dealing(game, parameters, players),
        changes=tuple(
            f"{name}={show_value(value)}"
            for name, info in parameters.described().items()
            if not info.is_file and (value := parameters.value_of(name)) != info.default
        ),
    )
    vars(rules)["_settings"] = settings
    rules.digest = np.frombuffer(digest(repr(settings).encode()).encode(), np.uint8)
    return Setup(rules, members, notices=notices, contents=contents)


def _argument(value: Any, default: Any, seats: int = 0) -> Any:
    """Return a parameter's value in the form of the keyword's default, or as a list by seat."""
    if seats:
        return for_seats(value, seats)
    if isinstance(default, dict):
        return {key: _argument(getattr(value, key), own) for key, own in default.items()}
    return list(value) if isinstance(default, list) else value


def _role_dealing(game: Declaration, parameters: Any, players: int) -> dict[str, Any]:
    if not game.roles:
        return {}
    rules = BaseRules()
    rules.players = players
    dealing = rules_with_roles(rules, game.roles, parameters.roles)["role_dealing"]
    return {name: dealing.raw[name][0].tolist() for name in RoleDealing.fields}
