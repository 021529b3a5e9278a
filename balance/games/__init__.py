"""The registry of games. Nothing else outside a game's own folder knows its name."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from balance.errors import unknown

if TYPE_CHECKING:
    from balance.engine import Game

_PACKAGES = {
    "ticket-to-ride": "ticket_to_ride",
    "ticket-to-ride-europe": "ticket_to_ride_europe",
    "zug-nach-westen": "zug_nach_westen",
    "taschkent": "taschkent",
    "oregon": "oregon",
}
_TEMPLATES = {
    "draft": "templates.draft",
    "deck-builder": "templates.deck_builder",
    "duel": "templates.duel",
    "co-op": "templates.co_op",
}
_ALIASES = {"zug-um-zug": "ticket-to-ride"}


def game_names() -> list[str]:
    return list(_PACKAGES)


def template_names() -> list[str]:
    return list(_TEMPLATES)


def is_game(name: str) -> bool:
    return name in _PACKAGES or name in _TEMPLATES or name in _ALIASES


def aliases_of(name: str) -> list[str]:
    return [alias for alias, game in _ALIASES.items() if game == name]


def owner_of(module: str | None) -> str | None:
    """Return the built-in game that a module belongs to."""
    owners = (
        name for name, package in _PACKAGES.items() if f"{__name__}.{package}." in (module or "")
    )
    return next(owners, None)


def package_of(name: str) -> str:
    if not is_game(name):
        raise unknown("game", name, [*_PACKAGES, *_TEMPLATES, *_ALIASES])
    return f"{__name__}.{(_PACKAGES | _TEMPLATES)[_ALIASES.get(name, name)]}"


def folder_of(package: str) -> Path:
    return Path(__file__).parent.joinpath(*package.removeprefix(f"{__name__}.").split("."))


def find_game(name: str) -> "Game":
    return import_module(package_of(name)).GAME
