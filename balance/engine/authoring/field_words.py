"""A state's fields as one viewer sees them, and their values and changes in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules, BaseState
from balance.engine.authoring.chance import NOTHING, Stream, start
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array
from balance.engine.authoring.visibility import Declared, declarations
from balance.words import amounts, counted, few_of, spaced

Place = tuple[str, int | None]  # a field's name, and its seat if it has a row for each

_TOLD_ELSEWHERE = {*BaseState.fields, "role"} - {"score", "out"}
_LONGEST_ARRAY_SHOWN = 12
_REDEALS = 24  # they find the secrets that a game does not declare


@dataclass(frozen=True)
class Shown:
    """The value at one place. Of a pile that lies face down, it is only the number of cards."""

    about: Declared
    value: Any
    is_face_down: bool = False


def places(state: Any, players: int) -> Iterator[tuple[Place, Declared, Any]]:
    """Yield each place of a state that is worth telling, with its declaration and its value."""
    for name, about in declarations(type(state)).items():
        if not (name in _TOLD_ELSEWHERE or state.fields[name].is_nested or about.bookkeeping):
            for seat in range(players) if about.per_seat else (None,):
                yield (name, seat), about, state[name] if seat is None else state[name][seat]


def shown_to(viewer: int | None, game: Game, state: Any, rules: BaseRules) -> dict[Place, Shown]:
    """Return what the viewer sees of a state. A viewer of None sees all but the decks' cards."""
    secrets: set[Place] = set()
    if viewer is not None and game.has_own_redeal:
        state, secrets = _redealt(viewer, game, state, rules)
    shown = {}
    for place, about, value in places(state, rules.players):
        is_own = viewer is None or place[1] == viewer
        is_hidden = about.seen_by == "nobody" or (about.seen_by == "owner" and not is_own)
        if about.is_pile and (is_hidden or place in secrets):
            shown[place] = Shown(about, int(value.sum()), is_face_down=True)
        elif viewer is None or not (is_hidden or place in secrets):
            shown[place] = Shown(about, value)
    return shown


def _redealt(viewer: int, game: Game, state: Any, rules: BaseRules) -> tuple[Any, set[Place]]:
    """Return a redealt state, and the places that differ from one redeal to another."""
    stream, copies = Stream(), [state.copy() for _ in range(_REDEALS)]
    with np.errstate(over="ignore"):  # the streams wrap on purpose
        start(stream, 0, 0, 0)
        for copy in copies:
            game.redeal(copy, rules, viewer, stream)
    first = {place: value for place, _, value in places(copies[0], rules.players)}
    return copies[0], {
        place
        for copy in copies[1:]
        for place, _, value in places(copy, rules.players)
        if not np.array_equal(value, first[place])
    }


def in_words(shown: Shown, rules: BaseRules) -> str:
    """Word a value. The text is empty for an empty pile."""
    if shown.is_face_down:
        return f"{counted(shown.value, 'card')} face down" if shown.value else ""
    if shown.about.is_pile:
        return _contents(shown.value, shown.about, rules)
    return _value(shown.value, shown.about, rules)


def change_in_words(old: Shown, new: Shown, rules: BaseRules) -> str:
    """Word how a value has changed. The text is empty if it has not."""
    about = new.about
    if old.is_face_down != new.is_face_down:
        return f"is now {in_words(new, rules) or 'empty'}"
    if np.array_equal(old.value, new.value):
        return ""
    if new.is_face_down:
        return f"{old.value} → {counted(new.value, 'card')}"
    if about.is_pile:
        return _pile_change(old.value, new.value, about, rules)
    if np.size(new.value) <= _LONGEST_ARRAY_SHOWN:
        return f"{in_words(old, rules)} → {in_words(new, rules)}"
    changes = [
        f"at {','.join(map(str, index))} → {_value(new.value[index], about, rules)}"
        for index in map(tuple, np.argwhere(old.value != new.value))
    ]
    return few_of(changes, _LONGEST_ARRAY_SHOWN)


def by_seat(texts: dict[Place, str], players: int) -> Iterator[tuple[int | None, str]]:
    """Join the texts about the table's fields, and then those about each seat's."""
    for seat in (None, *range(players)):
        own = [
            f"{spaced(name)} {text}" for (name, at), text in texts.items() if at == seat and text
        ]
        if own:
            yield seat, "; ".join(own)


def _pile_change(old: Array, new: Array, about: Declared, rules: BaseRules) -> str:
    steps = ("gains", np.maximum(new - old, 0)), ("loses", np.maximum(old - new, 0))
    change = ", and ".join(f"{verb} {_contents(n, about, rules)}" for verb, n in steps if n.any())
    whole = f"holds {_contents(new, about, rules)}" if new.any() else "is empty"
    is_replaced = all(cards.any() for _, cards in steps) and len(whole) < 2 * len(change)
    return whole if is_replaced or len(whole) < len(change) else change


def _contents(cards: Array, about: Declared, rules: BaseRules) -> str:
    names = names_of(about.components, rules)
    return amounts(cards[: len(names)], names)


def _value(value: Any, about: Declared, rules: BaseRules) -> str:
    if np.ndim(value):
        return f"[{', '.join(_value(item, about, rules) for item in value)}]"
    if about.components:
        return "none" if value == NOTHING else names_of(about.components, rules)[value]
    if about.holds_seat:
        return "nobody" if value < 0 else f"seat {value + 1}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
