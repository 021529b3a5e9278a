"""Keeping the sum of a seat's rows up to date, by looking only at what has changed in the state."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Record, Rows, field, ints, layout
from balance.engine.bits import EMPTY, WORD_BITS, Word, count_bits, lowest_bit, without_lowest
from balance.engine.compiler.vectors import (
    FOUR_WORDS,
    Vector,
    load,
    load_row,
    places_differing,
    store,
    word_at,
    words_at,
)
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

_BLOCKS_IN_A_WORD = WORD_BITS // FOUR_WORDS  # so many blocks' words have a bit in one word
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
    # The state is read in blocks of four words. A pile's count adds to three inputs.
    blocks = min(terms, 3 * (game.state.dtype.itemsize // (8 * FOUR_WORDS) + 1))
    eyes = layout(
        "Eyes",
        blocks=field("i4"),
        seat_row=field("i4"),
        place=ints(blocks),
        visible=field("u8", blocks, FOUR_WORDS),  # all the bits of a word's terms
        starts=field("u8", blocks, FOUR_WORDS),  # the lowest bit of each
        first_term=ints(blocks, FOUR_WORDS),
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
        words=field("u8", blocks, FOUR_WORDS),
        values=field("i8", inputs),
        rows=field("i2", inputs),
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
    count = memory.changed
    memory.changes[count, 0], memory.changes[count, 1] = old, new
    memory.changed = count + 1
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
def _stirred_words(state: Any, eyes: Any, memory: Any, first: int) -> Word:
    """Return a bit for each word that differs from the seat's memory, from the block `first` on."""
    stirred = EMPTY
    for block in range(first, min(first + _BLOCKS_IN_A_WORD, eyes.blocks)):
        seen = words_at(state, eyes.place[block]) & load_row(eyes.visible, block)
        differing = places_differing(seen, load_row(memory.words, block))
        stirred |= differing << Word(FOUR_WORDS * (block - first))
    return stirred


@fast_kernel
def look(state: Any, players: int, seat: int, view: Any, net: Net, memory: Any) -> Vector:
    """Return the sum of the rows of all that the seat sees."""
    eyes = view.eyes[seat]
    memory.changed = 0
    if not memory.has_looked:
        _first_look(view, net, memory, players, seat)
    seen = load(memory.seen)
    for first in range(0, eyes.blocks, _BLOCKS_IN_A_WORD):
        stirred = _stirred_words(state, eyes, memory, first)
        while stirred != EMPTY:
            block, lane = divmod(first * FOUR_WORDS + lowest_bit(stirred), FOUR_WORDS)
            stirred, old = without_lowest(stirred), memory.words[block, lane]
            new = word_at(state, eyes.place[block] + lane) & eyes.visible[block, lane]
            memory.words[block, lane], differing = new, old ^ new
            while differing != EMPTY:
                up_to_it = _ALL_BITS >> Word(WORD_BITS - 1 - lowest_bit(differing))
                passed = count_bits(eyes.starts[block, lane] & up_to_it)
                term = eyes.terms[eyes.first_term[block, lane] + passed - 1]
                differing &= ~term.mask
                number = term.input
                value = memory.values[number] + _value_in(new, term) - _value_in(old, term)
                row = _row_for(view.scales[number], value, players, seat)
                seen = _swapped(seen, net, memory, memory.rows[number], row)
                memory.values[number], memory.rows[number] = value, row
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
    words: dict[tuple[int, int], list[tuple[int, ...]]] = {}  # by use and place
    uses: dict[int, int] = {}
    for index, name in enumerate(names):
        for first_bit, bits, form in numbers[name].places.tolist():
            place, low = divmod(first_bit, WORD_BITS)
            uses[first_bit] = uses.get(first_bit, 0) + 1
            term = (2**bits - 1) << low, index, WORD_BITS - low - bits, WORD_BITS - bits, form
            words.setdefault((uses[first_bit], place), []).append(term)
    terms: Rows[Term] = eyes.terms
    last_start, count, use_now = game.state.dtype.itemsize // 8 - FOUR_WORDS, 0, 0
    for (use, place), inside in sorted(words.items()):
        if use != use_now or place >= eyes.place[eyes.blocks - 1] + FOUR_WORDS:
            eyes.place[eyes.blocks] = min(place, last_start)
            eyes.blocks, use_now = eyes.blocks + 1, use
        at = eyes.blocks - 1, place - eyes.place[eyes.blocks - 1]
        eyes.first_term[at] = count
        eyes.visible[at] = sum(mask for mask, *_ in inside)
        eyes.starts[at] = sum(mask & -mask for mask, *_ in inside)
        terms.raw[count : count + len(inside)] = sorted(inside)
        count += len(inside)
    return eyes
