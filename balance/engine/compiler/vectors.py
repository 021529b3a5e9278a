"""Vectors: short rows of numbers that kernels handle as one value, with `+`, `-`, `*` and `&`.

In Python a vector is a NumPy array. Compiled, it lives in the processor's vector registers. Both
round alike, since no step is fused or reordered, so a result is the same on every processor.

A vector is a whole field of a record or a row of one, or else a part of any row: a *span* of 16
numbers, or a *quad* of 4. Its length should be a power of two, or it compiles to slow code.
"""

from typing import Any

import numpy as np

Vector = Any

SPAN = 16
FOUR_WORDS = 4
QUAD = 4


def load(array: Any) -> Vector:
    return np.array(array)


def store(array: Any, vector: Vector) -> None:
    array[:] = vector


def load_row(table: Any, row: int) -> Vector:
    return np.array(table[row])


def store_row(table: Any, row: int, vector: Vector) -> None:
    table[row] = vector


def load_span(array: Any, start: int) -> Vector:
    return np.array(array[start : start + SPAN])


def store_span(array: Any, start: int, vector: Vector) -> None:
    """Store a vector of any length in a row, from `start` on."""
    array[start : start + len(vector)] = vector


def load_quad(array: Any, start: int) -> Vector:
    return np.array(array[start : start + QUAD])


def repeated(number: int) -> Vector:
    """Return a span of 16-bit numbers that all equal `number`."""
    return np.full(SPAN, number, np.int16)


def minimum(first: Vector, second: Vector) -> Vector:
    """Return the smaller number at each place of two vectors. The second may be one float."""
    return np.minimum(first, second)


def maximum(first: Vector, second: Vector) -> Vector:
    """Return the larger float at each place of two vectors. The second may be one float."""
    return np.maximum(first, second)


def gather(array: Any, start: int, offsets: Vector) -> Vector:
    """Return `array[start + offset]` for each of a vector of offsets, of which none is negative."""
    return np.array([array[int(start) + int(offset)] for offset in offsets], array.dtype)


def smallest(vector: Vector) -> int:
    return int(vector.min())


def places_below(first: Vector, second: Vector) -> int:
    """Return a bit for each place at which the first has the smaller whole number."""
    return int.from_bytes(np.packbits(first < second, bitorder="little").tobytes(), "little")


def places_differing(first: Vector, second: Vector) -> np.uint64:
    """Return a bit for each place at which two vectors of whole numbers differ, of at most 64."""
    return positive_places(first != second)


def positive_places(vector: Vector) -> np.uint64:
    """Return a bit for each place that is above 0, of at most 64."""
    return np.uint64(places_below(np.zeros_like(vector), vector))


def as_floats(vector: Vector) -> Vector:
    return vector.astype(np.float32)


def as_doubles(vector: Vector) -> Vector:
    """Convert a vector of signed integers to 64-bit floats."""
    return vector.astype(np.float64)


def as_ints(vector: Vector) -> Vector:
    """Convert a vector to 32-bit integers, rounding towards zero."""
    return vector.astype(np.int32)


def where_positive(gate: Vector, vector: Vector) -> Vector:
    """Return `vector`, with 0 wherever `gate` is not above 0."""
    return np.where(gate > 0, vector, vector.dtype.type(0))


def total(vector: Vector) -> float:
    """Sum a vector of floats, whose length is a power of two, by adding half to half."""
    while len(vector) > 1:
        half = len(vector) // 2
        vector = vector[:half] + vector[half:]
    return float(vector[0])


def word_at(record: Any, index: int) -> np.uint64:
    """One of the 64-bit words that a record's bytes make."""
    return record.raw.view(np.uint64)[index]


def words_at(record: Any, index: int) -> Vector:
    """Return four of a record's 64-bit words, from the one at `index` on."""
    return np.array(record.raw.view(np.uint64)[index : index + FOUR_WORDS])
