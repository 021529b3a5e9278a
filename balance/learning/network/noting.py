"""What the network knows of a move: its kind, detail, parts and components, and its features."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.chance import NOTHING, lot
from balance.engine.authoring.contract import Game
from balance.engine.authoring.features import MOST_NOTES, Notes, add_row
from balance.engine.authoring.moves import MAX_KINDS, NO_MOVE, detail_of, kind_of
from balance.engine.authoring.records import Array, field, ints, layout
from balance.engine.authoring.taking import kind_bits
from balance.engine.kernel import fast_kernel
from balance.learning.network.inputs import Inputs
from balance.learning.network.layers import BLANK_ROW, KIND_ROWS
from balance.learning.network.numbers import (
    EXACT_MOVE,
    MAX_COLUMNS,
    column_values,
    component_input,
    exact_kinds,
    named_tables,
)
from balance.learning.network.parts import note_parts_kernel, part_rows, relative_kernel

ANY_OTHER = MAX_KINDS  # stands for the moves that are not on a shortlist, as a kind of its own
MAX_EXACT_MOVES = 2048
_SLOTS = 4 * MAX_EXACT_MOVES  # the slots of the hash table that finds a move's row

NoteMove = Callable[[Any, Any, Any, Any, int, Notes], None]


@cache
def glossary_layout(game: Game) -> Any:
    """Return the rows of moves and of components, under one set of rules."""
    room = sum(components.room for components in named_tables(game).values())
    parts = {"part_rows": field("i2", len(part_rows(game, Inputs(()))))} if game.parts else {}
    return layout(
        "Glossary",
        first_component=ints(MAX_KINDS),  # by kind of move: where its components start
        components=ints(MAX_KINDS),  # by kind of move: how many components it has room for
        rows_each=ints(MAX_KINDS),  # by kind of move: how many rows describe each component
        component_rows=field("i2", max(1, room), 1 + MAX_COLUMNS),
        exact=ints(_SLOTS, 2),  # a move and its row, or NO_MOVE and the blank row
        **parts,
    )


@fast_kernel
def _slot_of(exact: Array, move: int) -> int:
    """Return the slot that holds the move, or the empty one where it would go."""
    slot = lot(0, move) & (_SLOTS - 1)
    while exact[slot, 0] != move and exact[slot, 0] != NO_MOVE:
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@fast_kernel
def _note_component(glossary: Any, kind: int, component: int, notes: Notes) -> None:
    if 0 <= component < glossary.components[kind]:
        entry = glossary.first_component[kind] + component
        for index in range(glossary.rows_each[kind]):
            add_row(notes, glossary.component_rows[entry, index])


@cache
def note_move_kernel(game: Game) -> NoteMove:
    of_move, component_of, exact = game.features.of_move, game.component_of, exact_kinds(game)
    with_parts = kind_bits(game, game.parts)
    exact &= ~with_parts  # their seats must first be counted from the mover's
    taking = kind_bits(game, game.takes) | kind_bits(game, game.details) & with_parts
    naming = sum(1 << kind for kind in named_tables(game)) & ~taking

    @fast_kernel
    def note_move(state: Any, rules: Any, bot: Any, mind: Any, move: int, notes: Notes) -> None:
        kind, glossary = kind_of(move), bot.glossary
        notes.count = 0
        add_row(notes, KIND_ROWS + kind)
        if exact >> kind & 1:
            add_row(notes, glossary.exact[_slot_of(glossary.exact, move), 1])
        if bot.uses_features and kind != ANY_OTHER:
            of_move(state, rules, bot.adviser, mind.adviser, move, notes)
        if naming >> kind & 1:
            _note_component(glossary, kind, detail_of(move), notes)
        elif taking >> kind & 1:
            for index in range(MOST_NOTES):
                component = component_of(state, rules, move, index)
                if component == NOTHING:
                    break
                _note_component(glossary, kind, component, notes)

    return _also_noting_parts(game, note_move) if game.parts else note_move


def _also_noting_parts(game: Game, first: NoteMove) -> NoteMove:
    relative, note_parts = relative_kernel(game), note_parts_kernel(game)
    exact = exact_kinds(game) & kind_bits(game, game.parts)

    @fast_kernel
    def note_move(state: Any, rules: Any, bot: Any, mind: Any, move: int, notes: Notes) -> None:
        first(state, rules, bot, mind, move, notes)
        glossary, as_seen = bot.glossary, relative(move, state.seat, rules.players)
        note_parts(glossary.part_rows, as_seen, notes)
        if exact >> kind_of(move) & 1:
            add_row(notes, glossary.exact[_slot_of(glossary.exact, as_seen), 1])

    return note_move


@lru_cache(maxsize=8)
def _exact_table(inputs: Inputs) -> Array:
    table = np.full((_SLOTS, 2), (NO_MOVE, BLANK_ROW))
    moves = inputs.by_name[EXACT_MOVE].marks if EXACT_MOVE in inputs.by_name else ()
    with np.errstate(over="ignore"):  # the hash wraps on purpose
        for move in moves[:MAX_EXACT_MOVES]:
            table[_slot_of(table, move)] = move, inputs.row_of(EXACT_MOVE, move)
    return table


def fill_glossary(glossary: Any, game: Game, rules: BaseRules, inputs: Inputs) -> None:
    glossary.exact = _exact_table(inputs)
    if game.parts:
        glossary.part_rows = part_rows(game, inputs)
    start = 0
    for kind, components in named_tables(game).items():
        known = [(component_input(game, kind), range(components.room))]
        known += [(name, values.tolist()) for name, values, _ in column_values(game, kind, rules)]
        known = [(name, values) for name, values in known if name in inputs.by_name]
        for index, (name, values) in enumerate(known):
            rows = [inputs.row_of(name, value) for value in values]
            glossary.component_rows[start : start + len(rows), index] = rows
        glossary.first_component[kind], glossary.components[kind] = start, components.room
        glossary.rows_each[kind] = len(known)
        start += components.room
