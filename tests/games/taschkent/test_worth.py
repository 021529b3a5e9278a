"""The planner's tables and its matching of goods to posts, beside slow and obvious twins."""

from itertools import permutations, product

import numpy as np
import pytest

from balance.engine import NO_MOVE
from balance.games.taschkent import GAME
from balance.games.taschkent.bots.actions import planned_sequel
from balance.games.taschkent.bots.economy import table_worth
from balance.games.taschkent.bots.matching import worth_with
from balance.games.taschkent.bots.mind import HORIZONS, ONE_OF
from balance.games.taschkent.records import GOODS, IRON, TURN
from balance.games.taschkent.rules import may_play_card
from tests.games.taschkent.positions import put_posts, table, think
from tests.helpers import new_match

FAR = HORIZONS - 1


def best_sales(demand, regions, counts):
    goods = [good for good, count in enumerate(counts) for _ in range(count)]
    ways = set(permutations(goods + [None] * len(regions), len(regions)))
    return max(
        sum(
            demand[region, good]
            for region, good in zip(regions, way, strict=True)
            if good is not None
        )
        for way in ways
    )


@pytest.mark.parametrize("seed", range(4))
def test_in_the_last_round_a_basket_is_worth_its_best_sales(seed):
    match, rng = table(), np.random.default_rng(seed)
    state, regions = match.state, rng.choice(6, seed, replace=False).tolist()
    state.demand[:6], state.trigger, state.cycle_round = rng.integers(0, 6, (6, GOODS)), IRON, 2
    for region in regions:
        put_posts(match, 0, region)
    _, bot, mind = think(match)
    for counts in product(range(4), repeat=GOODS):
        worth = worth_with(state, match.rules, bot, mind, int(np.dot(counts, ONE_OF)), 0)
        assert worth == pytest.approx(best_sales(state.demand, regions, counts), abs=0.02)


@pytest.mark.parametrize("settings", [{}, {"driver_direction": "forward", "start_money": 1}])
def test_the_action_chosen_with_the_first_drive_is_that_of_thinking_again(settings):
    agreed = []
    for deal in range(3):
        match, mind = new_match(GAME, 4, deal, **settings), None
        while not match.state.over:
            state = match.state
            move, _, fresh = think(match)
            if not (state.driven or state.acted):
                mind = fresh
            elif state.stage == TURN and not state.acted and mind.moment == fresh.moment:
                sequel = planned_sequel(state, mind)
                if sequel != NO_MOVE and not may_play_card(state):
                    agreed.append(sequel == move)
            match.play(move)
    assert len(agreed) > 30
    assert all(agreed)


def test_the_tables_count_the_turns_that_the_dice_leave():
    bot = think(table(third_round_roll=1, fourth_round_roll=7))[1]
    assert list(bot.turns_left[0, :3]) == [2, 1, 0]
    assert bot.turns_left[1, 2] == 1  # the third round is certain, and brings the end
    assert bot.trades_left[1, 2] == 1
    assert bot.trades_left[1, 3] == 2


def test_posts_in_hand_are_worth_less_where_keeping_is_banned():
    free, banned = (think(table(), banned=bans)[1] for bans in ((), ["keep-post"]))
    gains = [
        table_worth(bot, FAR, 4, 3, 3, 6) - table_worth(bot, FAR, 4, 3, 3, 0)
        for bot in (free, banned)
    ]
    assert gains[0] > gains[1] + 1


def test_its_stock_is_worth_less_once_the_demand_is_used_up():
    worths = []
    for lacking in (1, 3):
        match = table()
        match.state.demand[:6] = lacking
        _, bot, mind = think(match)
        more, fewer = (
            worth_with(match.state, match.rules, bot, mind, 0, posts) for posts in (3, 0)
        )
        worths.append(more - fewer)
    assert 0 < worths[0] < 0.8 * worths[1]
