"""Telling moves in words: the base of a game's own narrator, and the two that the engine has."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import Setup
from balance.engine.authoring.moves import detail_of, kind_of
from balance.engine.authoring.records import Array
from balance.engine.authoring.visibility import Declared, declarations
from balance.words import amounts, listed

_TOLD_ELSEWHERE = {*BaseState.fields, "role"} - {"score", "out"}
_LONGEST_ARRAY_SHOWN = 12


class Narrator:
    """Tells a game in words, for an onlooker who sees everything."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rules: Any = setup.rules

    def opening(self, state: Any) -> list[str]:
        """Lines about the position as dealt."""
        return []

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        """Tell what the seat did, as the rest of a sentence that starts with the seat.

        Further lines may follow.
        """
        raise NotImplementedError

    def result(self, state: Any, seat: int) -> str:
        """Tell where a seat's final score came from."""
        return ""


def narrator_for(game: Game, setup: Setup) -> Any:
    if game.narrator:
        return game.narrator(setup)
    return _Changes(game, setup) if game.declares_state else _MoveNames(game, setup)


def move_name(game: Game, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    if move < 0 or kind >= len(game.move_kinds):
        return f"move {move}"
    return f"{game.move_kinds[kind]} ({detail})" if detail else game.move_kinds[kind]


def components_in(game: Game, state: Any, rules: Any, move: int) -> list[str]:
    """Return the names of the components that a move is about."""
    components = {**game.details, **game.takes}.get(game.move_kinds[kind_of(move)])
    if components is None:
        return []
    numbers = (game.component_of(state, rules, move, index) for index in count())
    names = names_of(components, rules)
    return [names[number] for number in takewhile(lambda number: number != NOTHING, numbers)]


class _MoveNames(Narrator):
    def __init__(self, game: Game, setup: Setup) -> None:
        super().__init__(setup)
        self.game = game

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        return [f"plays {move_name(self.game, move)}"]


class _Changes(_MoveNames):
    """A narrator that names the move, taking its kind for a verb, and says what has changed."""

    def opening(self, state: Any) -> list[str]:
        return list(self._lines(type(state)(), state, is_opening=True))

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        verb, *rest = self.game.move_kinds[kind_of(move)].replace("-", " ").split()
        if names := components_in(self.game, before, self.rules, move):
            rest.append(listed(names))
        elif detail_of(move):
            rest.append(f"({detail_of(move)})")
        return [" ".join([_third_person(verb), *rest]), *self._lines(before, after)]

    def result(self, state: Any, seat: int) -> str:
        held: dict[Declared, Array] = {}
        for name, about in declarations(type(state)).items():
            if about.is_pile and about.per_seat:
                of = Declared(components=about.components)
                held[of] = held.get(of, 0) + state[name][seat]
        return "; ".join(self._contents(cards, of) for of, cards in held.items() if cards.any())

    def _lines(self, before: Any, after: Any, is_opening: bool = False) -> Iterator[str]:
        """Yield a line for the table, and one for each seat, where anything has changed."""
        for seat in (None, *range(self.rules.players)):
            changes = []
            for name, about in declarations(type(after)).items():
                is_told = name not in _TOLD_ELSEWHERE and not after.fields[name].is_nested
                if is_told and not about.bookkeeping and about.per_seat == (seat is not None):
                    old, new = (s[name] if seat is None else s[name][seat] for s in (before, after))
                    if not np.array_equal(old, new):
                        change = self._change(old, new, about, is_opening)
                        changes.append(f"{_label(name)} {change}")
            if changes:
                yield f"{'Table' if seat is None else f'Seat {seat + 1}'}: {'; '.join(changes)}."

    def _change(self, old: Any, new: Any, about: Declared, is_opening: bool) -> str:
        if about.is_pile:
            return self._pile_change(old, new, about, is_opening)
        if is_opening:
            return self._value(new, about)
        if np.size(new) <= _LONGEST_ARRAY_SHOWN:
            return f"{self._value(old, about)} → {self._value(new, about)}"
        places = map(tuple, np.argwhere(old != new))
        return listed(
            [f"at {_numbers(place)} → {self._value(new[place], about)}" for place in places]
        )

    def _pile_change(self, old: Array, new: Array, about: Declared, is_opening: bool) -> str:
        if about.seen_by == "nobody" and not is_opening:
            return f"{old.sum()} → {new.sum()} {_label(about.components.table)}"
        steps = ("gains", np.maximum(new - old, 0)), ("loses", np.maximum(old - new, 0))
        change = ", and ".join(f"{verb} {self._contents(n, about)}" for verb, n in steps if n.any())
        whole = f"holds {self._contents(new, about)}" if new.any() else "is empty"
        is_replaced = all(cards.any() for _, cards in steps) and len(whole) < 2 * len(change)
        return whole if is_opening or is_replaced or len(whole) < len(change) else change

    def _contents(self, cards: Array, about: Declared) -> str:
        names = names_of(about.components, self.rules)
        return amounts(cards[: len(names)], names)

    def _value(self, value: Any, about: Declared) -> str:
        if np.ndim(value):
            return f"[{', '.join(self._value(item, about) for item in value)}]"
        if about.components:
            return "none" if value == NOTHING else names_of(about.components, self.rules)[value]
        if about.holds_seat:
            return "nobody" if value < 0 else f"seat {value + 1}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:g}" if isinstance(value, float) else str(value)


def _third_person(verb: str) -> str:
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else f"{verb}s"


def _label(name: str) -> str:
    return name.replace("_", " ")


def _numbers(place: tuple[int, ...]) -> str:
    return ",".join(map(str, place))
