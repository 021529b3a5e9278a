"""Finding the network's inputs in some games of a compiled game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.moves import kind_of
from balance.engine.authoring.records import Array
from balance.learning.network.inputs import Input, Inputs, first_inputs_of
from balance.learning.network.layers import (
    MAX_ROWS,
)
from balance.learning.network.model import Model
from balance.learning.network.noting import MAX_EXACT_MOVES
from balance.learning.network.numbers import (
    EXACT_MOVE,
    OWN_SEAT,
    RULES_PREFIX,
    column_values,
    component_input,
    exact_kinds,
    named_tables,
    rule_fields,
    rule_name,
    seen_numbers,
    values_of,
)
from balance.learning.network.parts import part_inputs, relative_kernel
from balance.learning.network.seeing import MAX_RULES, MAX_SEEN
from balance.learning.training.growing import with_inputs

_MOST_LEVELS = 128  # the most levels of one number of the state
_WISHED_ROWS = 2500  # the rows for all those numbers, if that leaves each of them enough levels
_ENOUGH_LEVELS = 16
_MOST_LISTED = 24  # levels of a rule or a column


def widened(
    model: Model,
    game: Game,
    rules: Sequence[BaseRules],
    states: dict[int, Array],
    deeds: dict[int, Array],
    seed: int,
) -> Model:
    """Return the model with a level for all that these games showed.

    `states` and `deeds` are by number of players.
    """
    fixed = first_inputs_of(game)
    old = model.inputs["position"]
    position = [*fixed["position"], *_rule_inputs(old, rules)]
    position.append(Input(OWN_SEAT, tuple(range(game.players[1])), 0, ordered=False))
    position += _state_inputs(old, game, states, MAX_ROWS - Inputs(position).rows)
    of_moves = [*fixed["moves"], *_component_inputs(model.inputs["moves"], game, rules)]
    of_moves += part_inputs(game)
    moves = np.concatenate([_as_seen(game, made, players) for players, made in deeds.items()])
    of_moves += _exact_moves(model.inputs["moves"], game, moves, MAX_ROWS - Inputs(of_moves).rows)
    return with_inputs(model, {"position": Inputs(position), "moves": Inputs(of_moves)}, seed)


def _as_seen(game: Game, deeds: Array, players: int) -> Array:
    """Return the moves that were made, with their seats counted from the mover's."""
    if not game.parts:
        return deeds["move"]
    relative, made = cache(relative_kernel(game)), deeds[["move", "seat"]].tolist()
    return np.array([relative(move, seat, players) for move, seat in made], np.int64)


def _listed(name: str, values: Array, old: Inputs, ordered: bool) -> Input:
    """Return an input with a level for each of its values, or for an even choice of them."""
    known = old.by_name.get(name)
    marks = np.union1d(values, known.marks if known else values)
    if ordered and len(marks) > _MOST_LISTED:
        marks = marks[np.linspace(0, len(marks) - 1, _MOST_LISTED).round().astype(int)]
    usual = known.usual if known else int(np.sort(values)[len(values) // 2])
    return Input(name, tuple(marks.tolist()), usual, ordered)


def _rule_inputs(old: Inputs, rules: Sequence[BaseRules]) -> list[Input]:
    """Return inputs for the numbers that differ among the rules.

    If several numbers say the same, only the first gets one.
    """
    found = {name: one for name, one in old.by_name.items() if name.startswith(RULES_PREFIX)}
    fields = [dict(rule_fields(one)) for one in rules]
    patterns = set()
    for field in sorted(fields[0], key=lambda name: fields[0][name].size):
        values = np.stack([one[field] for one in fields], axis=-1)
        for index in map(tuple, np.argwhere(values.min(axis=-1) < values.max(axis=-1))):
            name, ranks = rule_name(field, index), np.unique(values[index], return_inverse=True)[1]
            if name in found or (ranks.tobytes() not in patterns and len(found) < MAX_RULES):
                found[name] = _listed(name, values[index], old, ordered=True)
                patterns.add(ranks.tobytes())
    return list(found.values())


def _component_inputs(old: Inputs, game: Game, rules: Sequence[BaseRules]) -> Iterator[Input]:
    for kind, components in named_tables(game).items():
        count = max(len(names_of(components, one)) for one in rules) or components.room
        yield Input(component_input(game, kind), tuple(range(count)), None, ordered=False)
        for columns in zip(*(column_values(game, kind, one) for one in rules), strict=True):
            (name, _, ordered), values = columns[0], np.concatenate([c[1] for c in columns])
            if name in old.by_name or len(set(values.tolist())) > 1:
                yield _listed(name, values, old, ordered)


def _exact_moves(old: Inputs, game: Game, made: Array, room: int) -> list[Input]:
    """Return an input for the moves that the model knows already, and then the commonest."""
    known = old.by_name[EXACT_MOVE].marks if EXACT_MOVE in old.by_name else ()
    moves, counts = np.unique(made, return_counts=True)
    commonest = moves[np.argsort(-counts, kind="stable")].tolist()
    wanted = (move for move in commonest if exact_kinds(game) >> kind_of(move) & 1)
    marks = list(dict.fromkeys([*known, *wanted]))[: max(0, min(room, MAX_EXACT_MOVES))]
    return [Input(EXACT_MOVE, tuple(sorted(marks)), None, ordered=False)] if marks else []


def _state_inputs(old: Inputs, game: Game, states: dict[int, Array], room: int) -> list[Input]:
    """Return the numbers that vary, each with as many levels as there is room for."""
    numbers = seen_numbers(game, game.players[1], 0)
    ranges = {name: one for name, one in old.by_name.items() if name in numbers}
    variety = dict.fromkeys(ranges, 1.0)
    for name, values in _seen_values(game, states).items():
        distinct, counts = np.unique(values, return_counts=True)
        if name in ranges:
            ends = ranges[name].marks[0], ranges[name].marks[-1]
            ranges[name] = replace(ranges[name], marks=_span(np.union1d(distinct, ends)))
        elif len(distinct) > 1:
            ordered, variety[name] = numbers[name].ordered, 1 - counts.max() / len(values)
            middle = np.sort(values)[len(values) // 2] if ordered else distinct[counts.argmax()]
            ranges[name] = Input(name, _span(distinct), int(middle), ordered)
    kept = set(sorted(ranges, key=lambda name: -variety[name])[:MAX_SEEN])
    most = _MOST_LEVELS
    while True:
        inputs = [_in_levels(ranges[name], most) for name in numbers if name in kept]
        rows = Inputs(inputs).rows
        if rows <= _WISHED_ROWS or (rows <= room and most <= _ENOUGH_LEVELS) or most == 2:
            return inputs
        most //= 2


def _seen_values(game: Game, states: dict[int, Array]) -> dict[str, Array]:
    found: dict[str, list[Array]] = {}
    for players, kept in states.items():
        for seat in range(players):
            own = kept[kept["seat"] == seat]
            words = np.asfortranarray(own.view(np.uint64).reshape(len(own), kept.itemsize // 8))
            for name, number in seen_numbers(game, players, seat).items():
                found.setdefault(name, []).append(values_of(number, words, players, seat))
    return {name: np.concatenate(parts) for name, parts in found.items()}


def _span(distinct: Array) -> tuple[int, int]:
    """Return the lowest and highest value.

    One that lies far off, as a sentinel does, is drawn near.
    """
    values = distinct.tolist()
    if len(values) > 2 and values[1] - values[0] > 8 * (values[-1] - values[1] + 1):
        values[0] = values[1] - 1
    if len(values) > 2 and values[-1] - values[-2] > 8 * (values[-2] - values[0] + 1):
        values[-1] = values[-2] + 1
    return values[0], values[-1]


def _in_levels(one: Input, most: int) -> Input:
    """Cut an input into levels that each span a power of two. Earlier levels keep their borders."""
    low, high = one.marks[0], one.marks[-1]
    width = 1
    while high // width - low // width >= max(most, 3):
        width *= 2
    return replace(one, marks=tuple(range(low // width * width, high + 1, width)))
