import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from balance.engine import (
    NO_BEST,
    NOTHING,
    Record,
    Rows,
    Stream,
    below,
    better,
    bits,
    draw,
    field,
    ints,
    lot,
    shuffle,
)
from balance.engine.authoring.chance import start
from tests import toys
from tests.helpers import play


def stream(seed=1, deal=0, purpose=0):
    opened = Stream()
    start(opened, seed, deal, purpose)
    return opened


def test_the_generator_is_splitmix64():
    source = Stream()
    source.state = 1234567
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [below(source, 2**31) for _ in published] == [word >> 33 for word in published]


def test_neighbouring_addresses_give_other_streams():
    starts = {int(stream(s, d, p).state) for s in range(12) for d in range(12) for p in range(12)}
    assert len(starts) == 12**3


def test_dice_of_different_seats_and_deals_are_independent():
    rolls = play(toys.GAME, ["planner"] * 2, 100_000).seats["score"] - 1
    for first, second in ((rolls[:, 0], rolls[:, 1]), (rolls[1:, 0], rolls[:-1, 0])):
        assert chisquare(np.bincount(first * 6 + second)).pvalue > 0.001


def test_draws_follow_the_counts_and_empty_the_pile():
    source, counts = stream(), np.array([1, 0, 3, 2])
    firsts = np.bincount([draw(counts.copy(), source) for _ in range(3000)])
    assert firsts[1] == 0
    assert chisquare(firsts[[0, 2, 3]], [500, 1500, 1000]).pvalue > 0.001
    assert sorted(draw(counts, source) for _ in range(7)) == [NOTHING, 0, 2, 2, 2, 3, 3]


def test_shuffles_are_uniform():
    source, orders = stream(), []
    for _ in range(1800):
        items = np.arange(4)
        shuffle(items, 3, source)
        orders.append(items @ [27, 9, 3, 100])
    seen = np.unique(orders, return_counts=True)[1]
    assert len(seen) == 6
    assert chisquare(seen).pvalue > 0.001


def test_ties_are_drawn_by_lot():
    source, chosen = stream(), []
    for _ in range(1500):
        best = NO_BEST
        for move, value in enumerate([2.0, 1.0, 2.0, 2.0]):
            best = better(best, move, value, source)
        chosen.append(best[0])
    assert set(chosen) == {0, 2, 3}
    assert chisquare(np.bincount(chosen)[[0, 2, 3]]).pvalue > 0.001


@given(st.integers(1, 2**64 - 1))
def test_bit_helpers(number):
    word, positions = np.uint64(number), [at for at in range(64) if number >> at & 1]
    assert bits.count_bits(word) == len(positions)
    assert [bits.nth_bit(word, n) for n in range(len(positions))] == positions


class Inner(Record):
    small: np.ndarray = field("i1", 2)


class Outer(Record):
    one: Inner
    many: Rows[Inner] = field(Inner, 2)
    wide: np.ndarray = ints(2, 3)


def test_records_in_python_behave_as_compiled_ones():
    outer = Outer()
    outer.one.small[:] = 100
    assert outer.one.small[0] + outer.one.small[1] == 200
    outer.many[1] = outer.one
    alias = outer.many[1]
    outer.one.small[0], alias.small[1] = 1, 2
    assert outer.many[1].small.tolist() == [100, 2]
    assert outer.copy() == outer != Outer()
    with pytest.raises(AttributeError, match="no field 'wid'"):
        outer.wid = 1


@pytest.mark.parametrize("items", [(0, 1), (3, 4, 5), (0, 64, 128, 192)])
def test_lots_break_ties_evenly(items):
    salts = np.random.default_rng(1).integers(1, 2**30, 4000).tolist()
    winners = [max(items, key=lambda item: lot(salt, item) % 2**16) for salt in salts]
    assert chisquare([winners.count(item) for item in items]).pvalue > 0.001
