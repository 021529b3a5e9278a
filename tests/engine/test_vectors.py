"""Compiled spans and sets of bits, against plain Python."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from balance.engine.bits import Word, highest_bit
from balance.engine.compiler import back_end
from balance.engine.vectors import (
    SPAN,
    as_doubles,
    gather,
    load_quad,
    load_span,
    maximum,
    minimum,
    places_below,
    repeated,
    smallest,
    store_span,
)

NUMBERS = st.integers(-(2**15), 2**15 - 1)


def lower_to(row, start, limit):
    span = load_span(row, start)
    store_span(row, start, minimum(span, repeated(limit)))
    return smallest(span), places_below(span, repeated(limit))


COMPILED = numba.njit(lower_to)


@given(st.lists(NUMBERS, min_size=20, max_size=20), st.integers(0, 4), NUMBERS)
def test_spans(numbers, start, limit):
    back_end()  # which teaches Numba the spans
    span = numbers[start : start + SPAN]
    below = sum(1 << place for place, number in enumerate(span) if number < limit)
    after = [*numbers[:start], *(min(n, limit) for n in span), *numbers[start + SPAN :]]
    for function in (lower_to, COMPILED):
        row = np.array(numbers, np.int16)
        assert function(row, start, limit) == (min(span), below)
        assert row.tolist() == after


def blend(counts, table, start, number, result):
    quad = load_quad(counts, start)
    own, looked_up = as_doubles(quad), gather(table, 1, quad)
    store_span(result, 0, maximum(own + number, looked_up))
    store_span(result, 4, minimum(maximum(own * number - number, -1.0), 2.0))


COMPILED_BLEND = numba.njit(blend)


@given(st.lists(st.integers(0, 8), min_size=6, max_size=6), st.integers(0, 2), st.floats(-9, 9))
def test_quads_of_floats(counts, start, number):
    back_end()
    table, quad = np.sqrt(np.arange(10.0)), counts[start : start + 4]
    wanted = [max(n + number, table[1 + n]) for n in quad]
    wanted += [min(max(n * number - number, -1), 2) for n in quad]
    for function in (blend, COMPILED_BLEND):
        result = np.zeros(9)
        function(np.array(counts, np.int8), table, start, number, result)
        assert result.tolist() == [*wanted, 0]


@given(st.integers(1, 2**64 - 1))
def test_the_highest_bit(word):
    with np.errstate(over="ignore"):
        assert highest_bit(Word(word)) == word.bit_length() - 1
