"""The base of a game's own narrator, which puts its moves and positions into words."""

from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any

from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import Setup
from balance.engine.authoring.moves import detail_of, kind_of


class Narrator:
    """Tells a game in words. The engine's own narrator stands in for each method that is left out.

    A `viewer` is the seat that the words are for. It must be told nothing that it cannot see.

    The engine's narrator shows a seat no field that is declared hidden, or that the game's `redeal`
    changes. It keeps a move's details secret if they go into a hidden field or pile. It tells the
    move's kind, which should be a verb, unless that is a secret choice.
    """

    default: "Narrator"  # the engine sets this
    has_secrets: bool  # the engine sets this too

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rules: Any = setup.rules

    def opening(self, state: Any) -> list[str]:
        """Tell the position as dealt, for an onlooker who sees everything."""
        return self.position(state, None)

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        """Tell an onlooker what the seat did, as the rest of a sentence that starts with the seat.

        Further lines may follow.
        """
        return self.default.move(before, move, after)

    def move_seen_by(self, viewer: int, before: Any, move: int, after: Any) -> list[str]:
        """Tell a move as `move` does, but with only what the viewer sees of it."""
        if self.has_secrets:
            return self.default.move_seen_by(viewer, before, move, after)
        return self.move(before, move, after)

    def position(self, state: Any, viewer: int | None) -> list[str]:
        """Tell what lies on the table. A viewer of None is an onlooker who sees everything.

        A line that starts with a space is part of a drawing, and is never wrapped.
        """
        return self.default.position(state, viewer)

    def option(self, state: Any, move: int) -> Sequence[str]:
        """Word a legal move as an order, in the steps by which a person would choose it."""
        return self.default.option(state, move)

    def remark(self, state: Any, move: int) -> str:
        """Say what a legal move costs or gives, as far as the seat can know that beforehand."""
        return self.default.remark(state, move)

    def result(self, state: Any, seat: int) -> str:
        """Tell where a seat's final score came from. Without this, its measures say so."""
        return ""


def seat_label(seat: int, viewer: int | None) -> str:
    """Return the start of a position's line about a seat."""
    return f"Seat {seat + 1} (you)" if seat == viewer else f"Seat {seat + 1}"


def move_name(game: Game, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    if move < 0 or kind >= len(game.move_kinds):
        return f"move {move}"
    return f"{game.move_kinds[kind]} ({detail})" if detail else game.move_kinds[kind]


def components_of(game: Game, state: Any, rules: Any, move: int) -> tuple[Any, list[int]]:
    """Return the table of the components that a move is about, or None, and their numbers."""
    components = {**game.details, **game.takes}.get(game.move_kinds[kind_of(move)])
    if components is None:
        return None, []
    numbers = (game.component_of(state, rules, move, index) for index in count())
    return components, list(takewhile(lambda number: number != NOTHING, numbers))


def components_in(game: Game, state: Any, rules: Any, move: int) -> list[str]:
    """Return the names of the components that a move is about."""
    components, numbers = components_of(game, state, rules, move)
    return [names_of(components, rules)[number] for number in numbers]
