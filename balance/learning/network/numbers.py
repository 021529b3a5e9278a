"""The numbers that the network reads, by name: where those of a state lie, and those of rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.components import Components, columns_of
from balance.engine.authoring.contract import Game, nothing_hidden
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.observation import FieldPath, field_paths, sights
from balance.engine.authoring.piles import own_part
from balance.engine.authoring.records import Array, Record
from balance.engine.bits import WORD_BITS

SIGNED, UNSIGNED, SINGLE, DOUBLE = range(4)  # how bits make a number
FLOAT_UNIT = 256  # a float is read as a whole number of these parts
LARGEST_FLOAT = 2.0**40

OWN_SEAT, EXACT_MOVE = "own seat", "exact move"
RULES_PREFIX = "rules: "
MAX_COLUMNS = 12

_PLACE = np.dtype([("first_bit", "i8"), ("bits", "i8"), ("form", "i8")])


@dataclass(frozen=True)
class Number:
    """One number that a seat sees: the sum of what lies at some places of the state."""

    places: Array
    holds_seat: bool
    ordered: bool


@cache
def seen_numbers(game: Game, players: int, seat: int) -> dict[str, Number]:
    found = {}
    for sight in sights(game.state, players, seat, lambda path: _places(game.state, path)):
        if {sight.name, sight.name.partition(".")[0]} & set(game.features.skipped_fields):
            continue
        about = sight.about
        names_things = about.holds_seat or (about.components and not about.is_pile)
        for index in np.ndindex(sight.terms.shape[:-1]):
            number = Number(sight.terms[index], about.holds_seat, not names_things)
            found[_indexed(sight.name, index)] = number
    return found


def must_redeal(game: Game) -> bool:
    """Return whether only the game's redeal knows its secrets.

    The bot then looks at a redealt copy.
    """
    has_secrets = game.has_own_redeal and own_part(game.redeal) is not nothing_hidden
    return has_secrets and not game.declares_secrets


def _indexed(name: str, index: tuple[int, ...]) -> str:
    return f"{name}{list(index)}" if index else name


def _places(state: type[Record], path: FieldPath) -> Array:
    """Return where a field's numbers lie in the state, in the field's shape.

    Unsigned 64-bit words are sets, with a place for each member.
    """
    blank = state().raw
    values: Any = blank
    for name in path:
        values = values[name]
    start = values.ctypes.data - blank.ctypes.data
    offsets = start + np.tensordot(values.strides, np.indices(values.shape), 1)[0]
    first_bits, bits = 8 * np.asarray(offsets), 8 * values.itemsize
    if values.dtype == np.uint64:
        first_bits, bits = first_bits[..., np.newaxis] + np.arange(WORD_BITS), 1
    places = np.zeros(first_bits.shape, _PLACE)
    places["first_bit"], places["bits"] = first_bits, bits
    floats = SINGLE if bits == 32 else DOUBLE
    places["form"] = {"i": SIGNED, "f": floats}.get(values.dtype.kind, UNSIGNED)
    return places


def values_of(number: Number, words: Array, players: int, seat: int) -> Array:
    """Read a number from many states at once. `words` is shaped (state, 64-bit word)."""
    values = np.zeros(len(words), np.int64)
    for first_bit, bits, form in number.places.tolist():
        word, low = divmod(first_bit, WORD_BITS)
        raised = words[:, word] << np.uint64(WORD_BITS - low - bits)
        if form == SIGNED:
            values += raised.view(np.int64) >> (WORD_BITS - bits)
        elif form == UNSIGNED:
            values += (raised >> np.uint64(WORD_BITS - bits)).view(np.int64)
        else:
            lowered = (raised >> np.uint64(WORD_BITS - bits)).astype(f"u{bits // 8}")
            values += _whole(lowered.view(f"f{bits // 8}"))
    return np.where(values < 0, values, (values - seat) % players) if number.holds_seat else values


def _whole(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values.astype(np.int64)
    finite = np.nan_to_num(values.astype(np.float64)).clip(-LARGEST_FLOAT, LARGEST_FLOAT)
    return (finite * FLOAT_UNIT).astype(np.int64)


def rule_fields(rules: BaseRules) -> Iterator[tuple[str, Array]]:
    for name in rules.fields:
        for path in field_paths(rules.dtype[name], (name,)):
            values: Any = rules.raw
            for part in path:
                values = values[part]
            yield RULES_PREFIX + ".".join(path), _whole(np.asarray(values[0]))


def rule_name(field: str, index: tuple[int, ...]) -> str:
    return _indexed(field, tuple(map(int, index)))


def rule_values(rules: BaseRules, names: list[str]) -> dict[str, int]:
    """Return the values of those of `names` that these rules have."""
    fields, found = dict(rule_fields(rules)), {}
    for name in names:
        field, _, inside = name.partition("[")
        index = tuple(int(part) for part in inside.rstrip("]").split(",") if part.strip().isdigit())
        values = fields.get(field)
        if values is not None and values.ndim == len(index) and np.less(index, values.shape).all():
            found[name] = int(values[index])
    return found


def named_tables(game: BaseGame) -> dict[int, type[Components]]:
    """Return the components that each kind of move takes or names."""
    tables = {**game.details, **game.takes}
    return {number: tables[kind] for number, kind in enumerate(game.move_kinds) if kind in tables}


def component_input(game: Game, kind: int) -> str:
    return f"{game.move_kinds[kind]}: component"


def column_values(game: Game, kind: int, rules: BaseRules) -> Iterator[tuple[str, Array, bool]]:
    """Yield each column of a kind of move's table: its input, its values, and whether they are
    ordered.
    """
    components = named_tables(game)[kind]
    for field, spec in rules.fields.items():
        if spec.element is components and not spec.shape:
            table = rules[field]
            for name, column in list(columns_of(components).items())[:MAX_COLUMNS]:
                values = _whole(np.asarray(table[name])[: table.kinds])
                yield (
                    f"{game.move_kinds[kind]}: {name} column",
                    values,
                    column.cell.annotation is not str,
                )
            return


def exact_kinds(game: Game) -> int:
    """Return a bit for each kind of move whose details it learns one by one."""
    kinds = enumerate(game.move_kinds)
    return sum(1 << number for number, kind in kinds if kind not in game.features.skipped_kinds)
