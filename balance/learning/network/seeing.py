"""Keeping the sum of a seat's rows up to date, by looking only at what has changed in the state."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Record, Rows, field, ints, layout
from balance.engine.bits import EMPTY, WORD_BITS, Word, count_bits, lowest_bit
from balance.engine.compiler.vectors import Vector, load, load_row, store, word_at
from balance.engine.kernel import fast_kernel
from balance.learning.network.inputs import Input, Inputs
from balance.learning.network.layers import BLANK_ROW, WIDE, Net
from balance.learning.network.numbers import (
    FLOAT_UNIT,
    LARGEST_FLOAT,
    OWN_SEAT,
    RULES_PREFIX,
    SIGNED,
    SINGLE,
    UNSIGNED,
    Number,
    rule_values,
    seen_numbers,
)

MAX_SEEN = 1024  # inputs from the state
MAX_RULES = 96  # inputs from the rules

_ALL_BITS = np.uint64(2**64 - 1)


class Term(Record):
    """Some bits of a word, which add to an input."""

    mask: Word = field("u8")
    input: int = field("i2")
    above: int = field("u1")  # bits of the word that lie above it
    others: int = field("u1")  # all bits but its own
    form: int = field("u1")


class Scale(Record):
    """How an input's value becomes a row."""

    lowest: int = field("i8")
    shift: int = field("i2")  # each level spans 2**shift values
    top_level: int = field("i2")
    first_row: int = field("i2")
    holds_seat: int = field("i2")


@cache
def seeing_layouts(game: Game) -> tuple[Any, Any]:
    """The bot's view of the state under one set of rules, and a seat's memory of its last look."""
    numbers = seen_numbers(game, game.players[1], 0)
    terms = sum(len(number.places) for number in numbers.values())
    inputs = min(len(numbers), MAX_SEEN)
    words = min(terms, 3 * game.state.dtype.itemsize // 8)  # a pile's count adds to three inputs
    eyes = layout(
        "Eyes",
        words=field("i4"),
        seat_row=field("i4"),
        place=ints(words),
        visible=field("u8", words),  # all its terms' bits
        starts=field("u8", words),  # the lowest bit of each
        first_term=ints(words),
        terms=field(Term, terms),
    )
    view = layout(
        "View",
        inputs=field("i4"),
        rule_count=field("i4"),
        rule_rows=ints(MAX_RULES),
        scales=field(Scale, inputs),
        eyes=field(eyes, game.players[1]),  # by seat
    )
    memory = layout(
        "Memory",
        has_looked=field("?"),
        changed=field("i4"),  # the rows that changed at the last look
        seen=field("i2", WIDE),  # the sum of the rows
        words=field("u8", words),
        values=field("i8", inputs),
        rows=field("i2", inputs),
        stirred=ints(words + 1),  # scratch space: the words that have changed
        # Pairs of the row that went and the row that came
        changes=field("i2", terms + inputs + MAX_RULES + 1, 2),
    )
    return view, memory


@fast_kernel
def _value_in(word: Word, term: Term) -> int:
    raised = word << np.uint64(term.above)
    if term.form == SIGNED:
        return int(np.int64(raised) >> np.int64(term.others))
    bits = raised >> np.uint64(term.others)
    if term.form == UNSIGNED:
        return int(np.int64(bits))
    if term.form == SINGLE:
        return _whole_parts(np.float64(np.uint32(bits).view(np.float32)))
    return _whole_parts(np.uint64(bits).view(np.float64))


@fast_kernel
def _whole_parts(value: float) -> int:
    return (
        0 if np.isnan(value) else int(min(max(value, -LARGEST_FLOAT), LARGEST_FLOAT) * FLOAT_UNIT)
    )


@fast_kernel
def _row_for(scale: Scale, value: int, players: int, seat: int) -> int:
    if scale.holds_seat and value >= 0:
        value = value - seat + (players if value < seat else 0)
    return scale.first_row + min(max(value - scale.lowest, 0) >> scale.shift, scale.top_level)


@fast_kernel
def _swapped(seen: Vector, net: Net, memory: Any, old: int, new: int) -> Vector:
    memory.changes[memory.changed, 0], memory.changes[memory.changed, 1] = old, new
    memory.changed += 1
    return seen + load_row(net.position, new) - load_row(net.position, old)


@fast_kernel
def _first_look(view: Any, net: Net, memory: Any, players: int, seat: int) -> None:
    """Add the rows of the rules, and of a blank state, which is what a blank memory holds."""
    seen = _swapped(load(memory.seen), net, memory, BLANK_ROW, view.eyes[seat].seat_row)
    for index in range(view.rule_count):
        seen = _swapped(seen, net, memory, BLANK_ROW, view.rule_rows[index])
    for index in range(view.inputs):
        memory.rows[index] = _row_for(view.scales[index], 0, players, seat)
        seen = _swapped(seen, net, memory, BLANK_ROW, memory.rows[index])
    store(memory.seen, seen)
    memory.has_looked = True


@fast_kernel
def look(state: Any, players: int, seat: int, view: Any, net: Net, memory: Any) -> Vector:
    """Return the sum of the rows of all that the seat sees."""
    eyes, stirred = view.eyes[seat], 0
    memory.changed = 0
    if not memory.has_looked:
        _first_look(view, net, memory, players, seat)
    for index in range(eyes.words):
        memory.stirred[stirred] = index
        stirred += (word_at(state, eyes.place[index]) & eyes.visible[index]) != memory.words[index]
    seen = load(memory.seen)
    for number in range(stirred):
        index = memory.stirred[number]
        old, new = memory.words[index], word_at(state, eyes.place[index]) & eyes.visible[index]
        memory.words[index] = new
        differing = old ^ new
        while differing != EMPTY:
            up_to_it = _ALL_BITS >> np.uint64(WORD_BITS - 1 - lowest_bit(differing))
            term = eyes.terms[
                eyes.first_term[index] + count_bits(eyes.starts[index] & up_to_it) - 1
            ]
            differing &= ~term.mask
            memory.values[term.input] += _value_in(new, term) - _value_in(old, term)
            row = _row_for(view.scales[term.input], memory.values[term.input], players, seat)
            seen = _swapped(seen, net, memory, memory.rows[term.input], row)
            memory.rows[term.input] = row
    store(memory.seen, seen)
    return seen


def fill_view(view: Any, game: Game, rules: BaseRules, inputs: Inputs) -> None:
    """Fill the bot's view of the state under these rules.

    Inputs that this game lacks, or lacks at this number of players, are left out.
    """
    named = [name for name in inputs.by_name if name.startswith(RULES_PREFIX)][:MAX_RULES]
    rule_rows = [inputs.row_of(name, value) for name, value in rule_values(rules, named).items()]
    view.rule_count = len(rule_rows)
    view.rule_rows[: len(rule_rows)] = rule_rows
    numbers = seen_numbers(game, rules.players, 0)
    used = [one for name, one in inputs.by_name.items() if name in numbers][:MAX_SEEN]
    view.inputs = len(used)
    view.scales.raw[: len(used)] = [_scale(one, inputs, numbers[one.name]) for one in used]
    names = tuple(one.name for one in used)
    for seat in range(rules.players):
        view.eyes[seat] = _eyes(game, rules.players, seat, names)
        view.eyes[seat].seat_row = inputs.row_of(OWN_SEAT, seat)


def _scale(one: Input, inputs: Inputs, number: Number) -> tuple[int, ...]:
    width = one.marks[1] - one.marks[0] if len(one.marks) > 1 else 1
    shift, first_row = width.bit_length() - 1, inputs.first_row[one.name]
    return one.marks[0], shift, len(one.marks) - 1, first_row, number.holds_seat


@lru_cache(maxsize=64)
def _eyes(game: Game, players: int, seat: int, names: tuple[str, ...]) -> Any:
    """Work out which bits of the state a seat reads for each input.

    Bits that add to several inputs have their word listed once for each.
    """
    eyes = seeing_layouts(game)[0].fields["eyes"].element()
    numbers = seen_numbers(game, players, seat)
    words: dict[tuple[int, int], list[tuple[int, ...]]] = {}
    uses: dict[int, int] = {}
    for index, name in enumerate(names):
        for first_bit, bits, form in numbers[name].places.tolist():
            place, low = divmod(first_bit, WORD_BITS)
            uses[first_bit] = uses.get(first_bit, 0) + 1
            term = (2**bits - 1) << low, index, WORD_BITS - low - bits, WORD_BITS - bits, form
            words.setdefault((place, uses[first_bit]), []).append(term)
    terms: Rows[Term] = eyes.terms
    eyes.words, count = len(words), 0
    for index, ((place, _), inside) in enumerate(sorted(words.items())):
        eyes.place[index], eyes.first_term[index] = place, count
        eyes.visible[index] = sum(mask for mask, *_ in inside)
        eyes.starts[index] = sum(mask & -mask for mask, *_ in inside)
        terms.raw[count : count + len(inside)] = sorted(inside)
        count += len(inside)
    return eyes
