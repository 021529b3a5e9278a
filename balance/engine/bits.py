"""Sets of small numbers as bits in 64-bit words, so that one operation handles 64 members."""

from typing import Any

import numpy as np

from balance.engine.authoring.records import Array, Field
from balance.engine.kernel import fast_kernel

Word = np.uint64

WORD_BITS = 64
EMPTY = np.uint64(0)
_ONE = np.uint64(1)


def bit_set(*shape: int) -> Any:
    """Declare a field of sets. The last number is how many members a set can have."""
    return Field("u8", (*shape[:-1], words_for(shape[-1])))


def words_for(members: int) -> int:
    return -(-members // WORD_BITS)


@fast_kernel
def bit(member: int) -> Word:
    """Return the word that holds `member` alone."""
    return _ONE << np.uint64(member & (WORD_BITS - 1))


@fast_kernel
def add_member(words: Array, member: int) -> None:
    words[member >> 6] |= bit(member)


@fast_kernel
def remove_member(words: Array, member: int) -> None:
    words[member >> 6] &= ~bit(member)


@fast_kernel
def has_member(words: Array, member: int) -> bool:
    return words[member >> 6] & bit(member) != EMPTY


@fast_kernel
def count_bits(word: Word) -> int:
    """Count the set bits of a word. LLVM knows this sequence, and emits one instruction for it."""
    word = word - ((word >> _ONE) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@fast_kernel
def lowest_bit(word: Word) -> int:
    return count_bits(~word & (word - _ONE))


@fast_kernel
def highest_bit(word: Word) -> int:
    for power in range(6):  # sets every bit below it
        word |= word >> np.uint64(1 << power)
    return count_bits(word) - 1


@fast_kernel
def without_lowest(word: Word) -> Word:
    return word & (word - _ONE)


@fast_kernel
def nth_bit(word: Word, skipped: int) -> int:
    """Return the position of the set bit that has `skipped` set bits below it."""
    for _ in range(skipped):
        word = without_lowest(word)
    return lowest_bit(word)
