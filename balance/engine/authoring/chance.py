"""Luck: SplitMix64 streams addressed by seed, deal and purpose, and what is drawn from them."""

from collections.abc import Sequence

import numpy as np

from balance.engine.authoring.records import Array, Record, field
from balance.engine.kernel import fast_kernel

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


class _Nothing(int):
    """The number -1 as an object of its own, so that the checks can tell it from any other -1."""


NOTHING: int = _Nothing(-1)  # drawn from an empty pile

# A game's luck is an array of streams: eight for it to name (one a deck), then one a seat.
SEAT_LUCK = 8
LUCK_STREAMS = 16


class Stream(Record):
    """One sequence of random numbers. Pass it to `below`, `draw` and the like."""

    state: np.uint64 = field("u8")


Luck = Sequence[Stream]


@fast_kernel
def _mix(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@fast_kernel
def _next_word(stream: Stream) -> np.uint64:
    stream.state += _GOLDEN_GAMMA
    return _mix(stream.state)


@fast_kernel
def start(stream: Stream, seed: int, deal: int, purpose: int) -> None:
    address = _mix(_mix(np.uint64(seed) + _GOLDEN_GAMMA) + np.uint64(deal))
    stream.state = _mix(address + np.uint64(purpose))


@fast_kernel
def below(stream: Stream, bound: int) -> int:
    """Return a number in [0, bound), off uniform by at most bound / 2**32."""
    high = _next_word(stream) >> np.uint64(32)
    return int(np.int64((high * np.uint64(bound)) >> np.uint64(32)))


@fast_kernel
def uniform(stream: Stream) -> float:
    """Return a number in [0, 1)."""
    return int(np.int64(_next_word(stream) >> np.uint64(11))) * 2.0**-53


@fast_kernel
def lot(salt: int, item: int) -> int:
    """A number in [0, 2**31) that looks drawn for this item, and is the same for the same salt.

    As part of a key to maximise, it breaks ties without a branch.
    """
    word = (np.uint64(salt) + np.uint64(item)) * _GOLDEN_GAMMA
    return int(np.int64(((word ^ (word >> np.uint64(32))) * _GOLDEN_GAMMA) >> np.uint64(33)))


@fast_kernel
def own_luck(luck: Luck, seat: int) -> Stream:
    """Return a seat's own stream, so that its luck stays put when others draw more or less."""
    return luck[SEAT_LUCK + seat]


@fast_kernel
def roll(luck: Luck, seat: int) -> int:
    """Roll the seat's own six-sided die."""
    return below(own_luck(luck, seat), 6) + 1


@fast_kernel
def shuffle(items: Array, count: int, stream: Stream) -> None:
    """Shuffle the first `count` items."""
    for last in range(count - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@fast_kernel
def pile_size(pile: Array) -> int:
    """Count a pile's cards.

    A pile holds a count for each kind of card. It has no order, so no bot can peek at it.
    """
    size = 0
    for kind in range(len(pile)):
        size += pile[kind]
    return size


@fast_kernel
def draw(pile: Array, stream: Stream) -> int:
    """Take one card from a pile at random: its kind, or NOTHING."""
    size = pile_size(pile)
    return draw_among(pile, size, stream) if size else NOTHING


@fast_kernel
def draw_among(pile: Array, size: int, stream: Stream) -> int:
    """Do as `draw` does, for a pile whose size is known and not 0."""
    position = below(stream, size)
    drawn = cards_so_far = 0
    for kind in range(len(pile) - 1):  # no early exit: the branch would be a coin toss
        cards_so_far += pile[kind]
        drawn += cards_so_far <= position
    pile[drawn] -= 1
    return drawn


@fast_kernel
def move_pile(source: Array, target: Array) -> None:
    """Move all cards from one pile to another."""
    for kind in range(len(source)):
        target[kind] += source[kind]
        source[kind] = 0


@fast_kernel
def redeal_hands(hands: Array, deck: Array, players: int, seat: int, stream: Stream) -> None:
    """Mix the other seats' hands into the deck, and deal each as many cards as it had."""
    for other in range(players):
        if other != seat:
            size = pile_size(hands[other])
            move_pile(hands[other], deck)
            hands[other, 0] = size  # kept here until all cards are back
    for other in range(players):
        if other != seat:
            size, hands[other, 0] = hands[other, 0], 0
            for _ in range(size):
                hands[other, draw(deck, stream)] += 1


@fast_kernel
def draw_or_reshuffle(deck: Array, discards: Array, stream: Stream) -> int:
    """Draw a card, first making the discards the new deck if it is empty."""
    if pile_size(deck) == 0:
        move_pile(discards, deck)
    return draw(deck, stream)


@fast_kernel
def draw_into(hand: Array, count: int, deck: Array, discards: Array, stream: Stream) -> None:
    """Draw `count` cards into a hand as `draw_or_reshuffle` does, or as many as there are."""
    size = pile_size(deck)
    for _ in range(count):
        if size == 0:
            move_pile(discards, deck)
            size = pile_size(deck)
        if size > 0:
            hand[draw_among(deck, size, stream)] += 1
            size -= 1


@fast_kernel
def pass_left(hands: Array, players: int) -> None:
    """Pass each seat's pile to the next seat."""
    for seat in range(players - 1, 0, -1):
        for kind in range(len(hands[seat])):
            hands[seat, kind], hands[seat - 1, kind] = hands[seat - 1, kind], hands[seat, kind]


@fast_kernel
def swap_rows(one: Array, other: Array) -> None:
    """Exchange the items of two rows of the same length."""
    for index in range(len(one)):
        one[index], other[index] = other[index], one[index]
