"""Backpropagation: the gradient (or *slope*) of each weight, from a game's tape and result.

Slopes are whole numbers, so their sum is the same however the games are shared among threads.
"""

from typing import Any

import numpy as np

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.features import Notes
from balance.engine.authoring.records import Array, Record, field, ints, layout
from balance.engine.bits import EMPTY, lowest_bit, without_lowest
from balance.engine.compiler.vectors import (
    Vector,
    as_ints,
    load,
    load_row,
    positive_places,
    store,
    store_row,
    total,
    where_positive,
)
from balance.engine.kernel import fast_kernel
from balance.learning.network.layers import (
    LOOK,
    MARGIN,
    MIDDLE,
    VALUES,
    WIDE,
    Net,
    Thought,
    look_of,
)
from balance.learning.training.tape import Decision, Tape

SLOPE_UNIT = 2.0**16  # a slope of 1
_LARGEST_GAIN = 6.0  # in typical gains
# In typical gains. Without a price, the bot would weigh all moves for nothing
_PRICE_OF_SEARCH = 0.05

Slopes = layout(
    "Slopes",
    decisions=field("i8"),
    squared_gains=field("i8"),  # in SLOPE_UNIT
    **{name: ints(*spec.shape) for name, spec in Net.fields.items()},
)


class Teaching(Record):
    """How one round's games are judged."""

    margin_weight: float  # how much a seat's margin counts, beside its share of the win
    typical_margin: float  # in points
    typical_gain: float
    restraint: float  # the pull towards the prior, which keeps the bot trying other moves
    curiosity: float  # a pull towards every move that does not fade as the move becomes rare
    patience: float  # the λ of TD(λ): how far it trusts what came later over its own next guess
    value_weight: float


class Scratch(Record):
    # The errors of each seat's values, at the decision in hand
    targets: Array = field("f4", MAX_SEATS, VALUES)
    errors: Array = field("f4", VALUES)
    later: Array = ints(MAX_SEATS, WIDE)  # the slopes of a seat's sum of rows from there on
    wide: Array = field("f4", WIDE)
    advice: Array = field("f4", LOOK)
    middle: Array = field("f4", MIDDLE)
    blank: Array = field("f4", LOOK)


@fast_kernel
def _add_to_row(slopes: Array, row: int, slope: Vector) -> None:
    store_row(slopes, row, load_row(slopes, row) + slope)


@fast_kernel
def _add_to_rows(slopes: Array, notes: Notes, slope: Vector) -> None:
    for index in range(notes.count):
        _add_to_row(slopes, notes.rows[index], slope)


@fast_kernel
def _back_through(
    weights: Array, slopes: Array, inputs: Array, slope: Vector, passed_on: Array
) -> None:
    """Given the slope of a layer's output, add its own, and its inputs' to `passed_on`."""
    active = positive_places(load(inputs))
    while active != EMPTY:
        index, active = lowest_bit(active), without_lowest(active)
        _add_to_row(slopes, index, as_ints(slope * inputs[index]))
        passed_on[index] += np.float32(total(load_row(weights, index) * slope))


@fast_kernel
def _back_from_middle(net: Net, slopes: Any, thought: Thought, scratch: Scratch) -> Vector:
    """Pass the slopes back from the middle layer, and return that of the position's summed rows."""
    middle = load(scratch.middle)
    scratch.wide[:] = 0
    scratch.advice[:] = 0
    _add_to_row(slopes.to_middle, WIDE, as_ints(middle))
    _back_through(net.to_middle, slopes.to_middle, thought.wide, middle, scratch.wide)
    _back_through(net.from_advice, slopes.from_advice, thought.advice, middle, scratch.advice)
    _add_to_rows(slopes.moves, thought.advice_notes, as_ints(load(scratch.advice)))
    wide = as_ints(load(scratch.wide))
    _add_to_rows(slopes.position, thought.position_notes, wide)
    return wide


@fast_kernel
def _back_from_options(
    net: Net, slopes: Any, tape: Tape, number: int, gain: float, curiosity: float, scratch: Scratch
) -> None:
    """Make the chosen move likelier if it gained, and the others less likely."""
    decision, first = tape.decisions[number], tape.decisions[number - 1].options_end
    thought, slope = decision.thought, load(scratch.blank)
    for index in range(first, decision.options_end):
        option = tape.options[index]
        look, push = (
            look_of(net, option.notes),
            (gain * option.surprise + curiosity * option.neglect) * SLOPE_UNIT,
        )
        slope = slope + look * push
        look_slope = where_positive(look, load(thought.query) * push)
        _add_to_rows(slopes.moves, option.notes, as_ints(look_slope))
    _add_to_row(slopes.to_query, MIDDLE, as_ints(slope))
    _back_through(net.to_query, slopes.to_query, thought.middle, slope, scratch.middle)


@fast_kernel
def _gain_of(decision: Decision, teaching: Teaching, slopes: Any, errors: Array) -> float:
    """Return how much better things went than the seat expected, in typical gains."""
    gain = errors[0] + teaching.margin_weight * errors[MARGIN]
    slopes.decisions += 1
    slopes.squared_gains += int(gain * gain * SLOPE_UNIT)
    gain = min(max(gain / teaching.typical_gain, -_LARGEST_GAIN), _LARGEST_GAIN)
    return gain - teaching.restraint * decision.boldness - _PRICE_OF_SEARCH * decision.has_searched


@fast_kernel
def add_slopes(net: Net, slopes: Any, tape: Tape, teaching: Teaching, scratch: Scratch) -> None:
    """Add one game's slopes, going back through its tape.

    `scratch.targets` must hold the game's result, as each seat's values would give it.
    """
    scratch.later[:] = 0
    for number in range(tape.count, 0, -1):
        decision = tape.decisions[number]
        seat, thought, values = decision.seat, decision.thought, load(decision.values)
        errors = load_row(scratch.targets, seat) - values
        store(scratch.errors, errors)
        store_row(scratch.targets, seat, values + errors * teaching.patience)
        scratch.middle[:] = 0
        gain = _gain_of(decision, teaching, slopes, scratch.errors)
        _back_from_options(net, slopes, tape, number, gain, teaching.curiosity, scratch)
        slope = errors * (teaching.value_weight * SLOPE_UNIT)
        _add_to_row(slopes.to_values, MIDDLE, as_ints(slope))
        _back_through(net.to_values, slopes.to_values, thought.middle, slope, scratch.middle)
        # A row counts from the decision at which it came until the one at which it went.
        later = load_row(scratch.later, seat) + _back_from_middle(net, slopes, thought, scratch)
        store_row(scratch.later, seat, later)
        for index in range(tape.decisions[number - 1].changes_end, decision.changes_end):
            old, new = tape.changes[index, 0], tape.changes[index, 1]
            store_row(slopes.position, old, load_row(slopes.position, old) - later)
            _add_to_row(slopes.position, new, later)
