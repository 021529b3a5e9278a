"""The engine's own narrator, which goes by what a game declares of its state and its moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.engine.authoring.choices import ChoosingState
from balance.engine.authoring.components import columns_of, copies_column, names_of
from balance.engine.authoring.contract import Game, nothing_hidden
from balance.engine.authoring.description import Setup
from balance.engine.authoring.field_words import (
    by_seat,
    change_in_words,
    in_words,
    places,
    shown_to,
)
from balance.engine.authoring.memory import memories
from balance.engine.authoring.move_parts import parts_in_words
from balance.engine.authoring.moves import detail_of, kind_of
from balance.engine.authoring.narration import Narrator, components_in, components_of, seat_label
from balance.engine.authoring.piles import own_part
from balance.engine.authoring.taking import detail_is_component
from balance.engine.authoring.visibility import declarations
from balance.words import amounts, listed, spaced


def narrator_for(game: Game, setup: Setup) -> Narrator:
    default = DefaultNarrator(game, setup)
    if not game.narrator:
        return default
    own = game.narrator(setup)
    own.default, own.has_secrets = default, has_secrets(game)
    return own


def has_secrets(game: Game) -> bool:
    """Return whether any seat ever sees less than an onlooker does."""
    redeals = game.has_own_redeal and own_part(game.redeal) is not nothing_hidden
    return redeals or game.declares_secrets or issubclass(game.state, ChoosingState)


class DefaultNarrator(Narrator):
    """Names a move by its kind and its parts, and says which fields it has changed."""

    def __init__(self, game: Game, setup: Setup) -> None:
        super().__init__(setup)
        self.game = game

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        return [self._deed(before, move), *self._changes(None, before, after)]

    def move_seen_by(self, viewer: int, before: Any, move: int, after: Any) -> list[str]:
        is_own, lines = viewer == before.seat, self._changes(viewer, before, after)
        if isinstance(after, ChoosingState) and after.has_chosen[before.seat]:
            return [self._deed(before, move) if is_own else "chooses in secret", *lines]
        if not is_own and self._names_a_secret(viewer, before, move, after):
            return [f"{self._verb(move)}, in secret", *lines]
        deed, revealed = self._deed(before, move), list(self._revealed(viewer, before, after))
        if revealed and not is_own:  # the last seat has chosen as blindly as the others
            last = f"Now revealed: seat {before.seat + 1} {deed}."
            return ["chooses in secret", *revealed, last, *lines]
        return [deed, *revealed, *lines]

    def position(self, state: Any, viewer: int | None) -> list[str]:
        shown = shown_to(viewer, self.game, state, self.rules)
        texts = {place: in_words(one, self.rules) for place, one in shown.items()}
        for seen, hands in memories(self.game.state).items() if viewer is not None else ():
            names = names_of(declarations(self.game.state)[hands].components, self.rules)
            for owner, cards in enumerate(state[seen][viewer][: self.rules.players]):
                if cards.any():
                    texts[hands, owner] += f" (you have seen {amounts(cards[: len(names)], names)})"
        for seat in range(self.rules.players):
            texts["out", seat] = "of the game" if state.out[seat] else ""
            if self.game.roles:
                texts = {("role", seat): self.game.roles[state.role[seat]], **texts}
        return [
            f"{'Table' if seat is None else seat_label(seat, viewer)}: {text}."
            for seat, text in by_seat(texts, self.rules.players)
        ]

    def option(self, state: Any, move: int) -> list[str]:
        return [spaced(self.game.move_kinds[kind_of(move)]), *self._details(state, move)]

    def remark(self, state: Any, move: int) -> str:
        """List the numbers in the table's row of the one component that the move is about."""
        components, numbers = components_of(self.game, state, self.rules, move)
        tables = [name for name, spec in self.rules.fields.items() if spec.element is components]
        if len(numbers) != 1 or not tables:
            return ""
        values = []
        for name, about in columns_of(components).items():
            value = self.rules[tables[0]][name][numbers[0]]
            is_number = about.cell.annotation in (int, float) and name != copies_column(components)
            if is_number and value != about.cell.default:
                values.append(f"{spaced(name)} {value:g}")
        return f"printed on it: {', '.join(values)}" if values else ""

    def _verb(self, move: int) -> str:
        """Take the move's kind for a verb, but only in a game that has declared its state."""
        kind = self.game.move_kinds[kind_of(move)]
        if not self.game.declares_state:
            return f"plays {kind}"
        verb, *rest = kind.replace("-", " ").split()
        return " ".join([_third_person(verb), *rest])

    def _details(self, state: Any, move: int) -> list[str]:
        if parts := parts_in_words(self.game, state, self.rules, move):
            (name, value), *others = parts
            is_object = value in components_in(self.game, state, self.rules, move)
            steps = [f"with {spaced(name)} {value}" for name, value in others[:1]]
            steps += [f"and {spaced(name)} {value}" for name, value in others[1:]]
            return [value if is_object else f"{spaced(name)} {value}", *steps]
        names = components_in(self.game, state, self.rules, move)
        if names and self.game.component_of is detail_is_component:
            return names
        # A detail that the game packs by hand may hold more than its components.
        return [*filter(None, [listed(names)]), *[f"({detail_of(move)})"] * bool(detail_of(move))]

    def _deed(self, state: Any, move: int) -> str:
        return " ".join([self._verb(move), *self._details(state, move)])

    def _changes(self, viewer: int | None, before: Any, after: Any) -> Iterator[str]:
        old, new = (shown_to(viewer, self.game, state, self.rules) for state in (before, after))
        texts = {
            place: change_in_words(old[place], one, self.rules)
            if place in old
            else f"is now {in_words(one, self.rules)}"
            for place, one in new.items()
        }
        for seat, text in by_seat(texts, self.rules.players):
            yield f"{'Table' if seat is None else f'Seat {seat + 1}'}: {text}."

    def _revealed(self, viewer: int, before: Any, after: Any) -> Iterator[str]:
        """Tell the other seats' secret choices, once the last seat has chosen."""
        for seat in range(self.rules.players if isinstance(before, ChoosingState) else 0):
            if before.has_chosen[seat] and not after.has_chosen[seat] and seat != viewer:
                choosing = before.copy()
                choosing.seat = seat
                yield f"Now revealed: seat {seat + 1} {self._deed(choosing, before.choice[seat])}."

    def _names_a_secret(self, viewer: int, before: Any, move: int, after: Any) -> bool:
        """Return whether the move's details may have gone to a place that the viewer cannot see.

        A component that arrives or leaves in plain sight is no secret. Otherwise the details stay
        secret if a hidden pile gains that component, or if any other hidden field changes.
        """
        shown = shown_to(viewer, self.game, after, self.rules)
        components, numbers = components_of(self.game, before, self.rules, move)
        olds = {place: value for place, _, value in places(before, self.rules.players)}
        is_hidden = False
        for place, about, value in places(after, self.rules.players):
            is_seen = place in shown and not shown[place].is_face_down
            if numbers and about.components is components:
                had, has = (_copies(one, numbers[0], about.is_pile) for one in (olds[place], value))
                if is_seen and has != had:
                    return False
                is_hidden |= has > had
            elif not (is_seen or about.is_pile) and place[1] in (None, before.seat):
                is_hidden |= not np.array_equal(value, olds[place])
        return is_hidden and bool(self._details(before, move))


def _copies(value: Any, component: int, is_pile: bool) -> int:
    return int(value[component] if is_pile else np.count_nonzero(value == component))


def _third_person(verb: str) -> str:
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else f"{verb}s"
