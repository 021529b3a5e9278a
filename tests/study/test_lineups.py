"""Seatings of mixed line-ups."""

from collections import Counter
from itertools import pairwise

import pytest

import balance
from balance.study.lineups import seatings


@pytest.mark.parametrize(("bots", "players"), [(3, 8), (3, 7), (4, 5), (6, 6), (8, 8), (9, 4)])
def test_a_sample_seats_every_bot_everywhere_and_after_every_other_equally_often(bots, players):
    names = list("abcdefghi"[:bots])
    orders = seatings(names, players)
    assert len(orders) <= 2 * bots * players
    places = Counter(place for order in orders for place in enumerate(order))
    assert (len(places), len(set(places.values()))) == (bots * players, 1)
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert all(follows[one, other] == follows[other, one] for one, other in follows)


def test_small_line_ups_play_all_their_orders():
    assert len(set(seatings(list("abcde"), 5))) == 120


def test_a_sample_leaves_room_for_many_deals(dice):
    bot = {name: {"noise": 0.1 * number} for number, name in enumerate("abcdef")}
    results = balance.run(dice, players=4, bots=list(bot), bot=bot, games=2400)
    assert results.games.deal.nunique() == 100
    assert len(seatings(list("abc"), 8)) == 24
