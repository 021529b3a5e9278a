import pytest

import balance
from balance.engine import Bot, Game, Mind, Strategy, kernel, weight
from tests.helpers import estimate, play
from tests.toys import DICE_GAME, GAME, ROLL, TAKE_NOTHING, TAKE_THREE


def test_search_finds_what_the_default_bot_misses(dice):
    """The planner always rolls. Five sure points beat that with 4 in 6, and share 1 in 6."""
    results = balance.run(
        dice, players=2, bots=["search", "planner"], games=2000, rules={"sure_points": 5}
    )
    assert estimate(results, "bot_win", "search").low > 0.7


def test_search_does_not_know_the_dice(dice):
    """Knowing its own roll, it would take the sure three in place of a 1 or a 2."""
    results = balance.run(dice, players=2, bots=["search", "planner"], games=6000, fixed_seats=True)
    seats = results.seats.query("bot == 'search'")
    rolled = (
        (seats.score == seats.first_roll.astype(int))
        .groupby(seats.first_roll, observed=True)
        .mean()
    )
    assert abs(rolled["1"] - rolled["6"]) < 0.04


def test_search_keeps_its_bans_and_replays(dice):
    bots = {"b": {"base": "search", "banned": ["take-three"], "budget": 40}}
    results = balance.run(dice, players=2, bots="b", bot=bots, games=200, rules={"sure_points": 9})
    assert results.seats.score.max() == 6
    assert "Seat 1: b" in str(results.replay(5))


def test_search_joins_the_ladder(dice):
    ladder = balance.luck(
        dice, players=2, games=40_000, rules={"sure_points": 5}, budgets=[1, 100]
    ).ladder
    strong, weakest = (ladder.set_index("step").loc[f"budget={budget}"] for budget in (100, 1))
    assert (strong.n, weakest.n) == (800, 40_000)
    assert strong.low > 0.6 > weakest.high


class Purse(Bot):
    budget: float = weight(0.5, "Below 1 it takes nothing", low=0, high=9)


class Counted(Bot):
    budget: int = weight(7, "At 7 it takes the sure points", low=0, high=9)


class Racing(Mind):
    race: int


@kernel
def thrifty(state, rules, bot, mind, whim, moves):
    return TAKE_NOTHING if bot.budget < 1 else ROLL


@kernel
def counting(state, rules, bot, mind, whim, moves):
    mind.race += 1
    return TAKE_THREE if bot.budget == 7 and mind.race == 1 else TAKE_NOTHING


def test_weights_and_memories_of_the_same_name_do_not_collide():
    bots = (
        Strategy("planner", "", thrifty, Purse, values={"budget": 0.25}),
        Strategy("counter", "", counting, Counted, Racing),
    )
    game = Game(**DICE_GAME | {"bots": bots})
    assert game.player("search").weights["budget"] == 400
    unsearching = game.player("search", weights={"budget": 1})  # so it plays as its adviser
    scores = play(game, ["planner", "counter", "search", unsearching], 30, length=2).seats["score"]
    assert (scores[:, [0, 1, 3]] == [0, 3, 0]).all()
    assert scores[:, 2].min() > 0


@pytest.mark.parametrize("default_bot", ["greedy", "planner"], ids=["banks", "gambles"])
def test_search_never_gives_up_a_sure_win_for_a_margin(default_bot):
    """The first seat stays at 2. Three sure points win by one; a roll may lose, or win by 13."""
    game = GAME if default_bot == "planner" else Game(**DICE_GAME | {"default_bot": default_bot})
    idle = game.player("greedy", banned=["roll", "take-three"])
    rules = {"head_start": [2, 0], "bonus.six": 9}
    assert set(play(game, [idle, "search"], 500, **rules).seats["score"][:, 1]) == {3}
