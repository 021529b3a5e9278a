"""The dice, the end triggers and the final scoring."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

from balance.engine import CAPPED
from balance.games.taschkent import GAME
from balance.games.taschkent.odds import cycle_odds
from balance.games.taschkent.records import (
    CARDS,
    ENDINGS,
    FIRST_INDIGO,
    GIVE_UP_POST,
    IRON,
    IRON_CAMEL,
    JADE_CAMEL,
    NOT_TRIGGERED,
    SECOND_INDIGO,
    SELLING,
    TAKE_TUGRIK,
)
from balance.games.taschkent.scoring import card_points, standing
from tests.games.taschkent.positions import idle_round, idle_turns, put_posts, sale, table, visit
from tests.helpers import play

AMPLE = {"goods.iron": 50, "goods.jade": 50, "goods.indigo": 50, "end_triggers": ["iron"]}


def test_the_default_odds():
    assert cycle_odds(3, 5) == {2: Fraction(1, 3), 3: Fraction(4, 9), 4: Fraction(2, 9)}


@pytest.mark.parametrize(("third", "fourth"), [(3, 5), (1, 1), (7, 1), (1, 7), (6, 2), (2, 6)])
def test_first_cycles_follow_the_odds(third, fourth):
    games, rolls = 20_000, {"third_round_roll": third, "fourth_round_roll": fourth}
    batch = play(GAME, ["random"] * 2, games, max_trade_rounds=1, **rolls, **AMPLE)
    throws = [2 if a < third else 3 if b < fourth else 4 for a, b in product(range(1, 7), repeat=2)]
    for length, chance in cycle_odds(third, fourth).items():
        assert chance == Fraction(throws.count(length), 36)
        seen = np.mean(batch.games["first_cycle_rounds"] == length)
        assert abs(seen - chance) <= 4 * np.sqrt(float(chance * (1 - chance)) / games)


def test_an_easier_roll_never_shortens_the_same_deal():
    hard, easy = (
        play(GAME, ["random"] * 2, 300, third_round_roll=roll, max_trade_rounds=5, **AMPLE).games
        for roll in (4, 3)
    )
    assert np.all(easy["rounds"] >= hard["rounds"])
    assert np.any(easy["rounds"] > hard["rounds"])


@pytest.mark.parametrize(
    ("settings", "left", "field", "ending"),
    [
        ({}, (1, 2, 2, 2), IRON_CAMEL, "iron"),
        ({}, (2, 2, 2, 2), IRON_CAMEL, None),
        ({}, (2, 2, 1, 2), JADE_CAMEL, "jade"),
        ({}, (2, 1, 2, 1), FIRST_INDIGO, None),
        ({}, (2, 0, 2, 1), SECOND_INDIGO, "indigo"),
        ({"last_good": "of-a-camel"}, (2, 1, 2, 2), FIRST_INDIGO, "indigo"),
        ({"last_good": "of-all"}, (1, 0, 0, 1), IRON_CAMEL, None),
        ({"last_good": "of-all"}, (0, 0, 1, 0), JADE_CAMEL, "jade"),
        (
            {"last_good": "of-all", "end_triggers": ["iron", "jade"]},
            (1, 2, 0, 2),
            IRON_CAMEL,
            "iron",
        ),
        ({"end_triggers": ["jade"]}, (1, 2, 2, 2), IRON_CAMEL, None),
        ({"last_good": "of-all"}, (2, 2, 2, 2), CARDS, "action-cards"),
        ({"end_triggers": ["jade"]}, (2, 2, 2, 2), CARDS, None),
    ],
)
def test_what_triggers_the_end(settings, left, field, ending):
    match = table(links=0, **settings)
    state = match.state
    state.supply[[IRON_CAMEL, FIRST_INDIGO, JADE_CAMEL, SECOND_INDIGO, CARDS]] = *left, 1
    visit(match, field)
    assert state.trigger == (ENDINGS.index(ending) if ending else NOT_TRIGGERED)


@pytest.mark.parametrize(("pulled", "last"), [(1, 2), (2, 2), (3, 3), (4, 4)])
def test_the_end_sequence(pulled, last):
    match = table(third_round_roll=1, fourth_round_roll=1)
    state = match.state
    state.supply[IRON_CAMEL] = state.supply[JADE_CAMEL] = 1
    put_posts(match, 0, 2)
    idle_turns(match, 3 * (pulled - 1))
    for camel in (IRON_CAMEL, JADE_CAMEL):
        visit(match, camel)
        match.play(TAKE_TUGRIK)
    idle_turns(match, 1 + 3 * (last - pulled))
    assert (state.stage, state.over, state.use.first_cycle_cut) == (SELLING, False, last < 4)
    match.play(sale(IRON, 2), GIVE_UP_POST)
    assert (state.over, state.end, state.ender, state.rounds) == (True, IRON, 0, last)


def test_a_game_that_nobody_ends_is_capped():
    match = table(max_trade_rounds=2, third_round_roll=7, start_money=[1, 2, 3])
    for _ in range(4):
        idle_round(match)
    match.score()
    assert (match.state.over, match.state.end, sum(match.state.out)) == (True, CAPPED, 0)


@pytest.mark.parametrize(
    ("money", "silk", "settings", "ranks"),
    [
        ((3, 4, 5), (9, 2, 1), {}, [3, 1, 2]),
        ((3, 3, 5), (9, 2, 0), {}, [2, 2, 1]),
        ((3, 3, 3), (1, 2, 9), {}, [3, 2, 1]),
        ((3, 4, 5), (0, 2, 2), {}, [3, 2, 1]),
        ((3, 5, 5), (0, 2, 2), {}, [3, 1, 1]),
        ((3, 4, 5), (9, 2, 1), {"eliminate_poorest": False}, [1, 2, 3]),
    ],
)
def test_elimination_and_ties(money, silk, settings, ranks):
    match = table(start_money=list(money), **settings)
    match.state.won[:3, 0] = silk
    match.state.over = True
    match.score()
    assert match.ranks() == ranks


@pytest.mark.parametrize(
    "points", [(6, 3, 1), (4, 3, 1), (5, 3, 0), (2, 1, 1), (7, 5, 2), (0, 0, 0)]
)
def test_scoring_equals_trying_every_split(points):
    triple, two, one = points

    @cache
    def slowly(cards):
        options = [0]
        if min(cards):
            options.append(triple + slowly(tuple(count - 1 for count in cards)))
        for suit, (size, worth) in product(range(3), ((1, one), (2, two))):
            if cards[suit] >= size:
                options.append(
                    worth + slowly((*cards[:suit], cards[suit] - size, *cards[suit + 1 :]))
                )
        return max(options)

    rules = table(set_points=list(points)).rules
    for cards in product(range(7), repeat=3):
        assert card_points(rules, *cards) == slowly(cards)


def test_standing_counts_cards_unless_only_money_does():
    for players, leader in ((2, 1), (3, 0)):
        match = table(players, start_money=[10, 30, 2])
        match.state.score[0] = 6
        standings = [standing(match.state, match.rules, seat) for seat in range(players)]
        assert np.argmax(standings) == leader
