import balance
from tests.helpers import estimate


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
