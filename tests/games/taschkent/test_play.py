"""Whole games: the bots, the measures, the audit and the report."""

import numpy as np
import pytest

import balance
from balance.engine import WHOLE_WIN, Stream, make_move
from balance.games.taschkent import GAME, invariants
from balance.games.taschkent.board import pair
from balance.games.taschkent.records import (
    ACTION_CARDS,
    GOOD_NAMES,
    GOODS,
    HORSES,
    IRON,
    JADE,
    JADE_CAMEL,
    LAST_GOOD_READINGS,
    MAX_LINKS,
    MOVE_KINDS,
    PLACE_LINK,
    PLAY_MONEY,
    PLAY_POSTS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    USE_FIELD,
    VISIT_CAMEL,
)
from tests.games.taschkent.positions import (
    choice,
    give_card,
    open_market,
    put_posts,
    sale,
    table,
    visit,
)
from tests.helpers import estimate, play


def edge(bot, others, players, deals):
    """The bot's win share over a fair one, sitting in each seat in turn."""
    tables = ([bot if s == seat else others for s in range(players)] for seat in range(players))
    wins = (play(GAME, bots, deals).seats["win"][:, seat] for seat, bots in enumerate(tables))
    return sum(win.mean() for win in wins) / WHOLE_WIN


@pytest.mark.parametrize("players", [2, 3, 4])
def test_planners_finish_and_use_the_whole_game(players):
    batch = play(GAME, ["planner"] * players, 3000)
    assert batch.games["finished"].mean() >= 0.999
    for name in ("links_placed", "link_sales", "posts_kept", "action_cards_played"):
        assert batch.seats[name].sum() > 10
    assert batch.tallies["action_card_plays"].sum(axis=0)[:, 0].all()
    assert batch.seats["goods_left"].mean() < batch.seats["goods_sold"].mean() / 3


@pytest.mark.parametrize("last_good", LAST_GOOD_READINGS)
def test_planners_finish_without_the_action_cards_as_a_trigger(last_good):
    batch = play(GAME, ["planner"] * 4, 1000, last_good=last_good, end_triggers=list(GOOD_NAMES))
    assert batch.games["finished"].mean() >= 0.999


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("stronger", "weaker"), [("planner", "greedy"), ("greedy", "random")])
def test_the_ladder(stronger, weaker, players):
    assert edge(stronger, weaker, players, 300) > 1.5


@pytest.mark.parametrize("prefix", ["keep-post", "play-"])
def test_keeping_and_action_cards_pay(prefix):
    banned = [kind for kind in MOVE_KINDS if kind.startswith(prefix)]
    assert edge(GAME.player("planner", banned=banned), "planner", 4, 2000) < 0.95


@pytest.mark.parametrize(("lacking", "pays"), [(6, True), (1, False)])
def test_the_planner_links_to_a_neighbour_if_that_pays(lacking, pays):
    match = table()
    put_posts(match, 0, 0)
    match.state.goods[0, JADE], match.state.demand[3, JADE] = 1, lacking
    match.state.cycle_round = 4
    visit(match, HORSES)
    link = make_move(PLACE_LINK, pair(JADE * MAX_LINKS, match.rules.border_between[0, 3]))
    assert choice(match) == (link if pays else USE_FIELD)
    assert choice(match, banned=["place-link"]) == USE_FIELD


@pytest.mark.parametrize(("money", "kind"), [(8, SELL_FOR_MONEY), (11, SELL_FOR_CARDS)])
def test_the_planner_takes_money_from_its_last_sale_only_to_stay_in(money, kind):
    match = table(start_money=[money, 10, 20])
    put_posts(match, 0, 2)
    match.state.goods[0, IRON], match.state.trigger = 1, IRON
    open_market(match)
    assert choice(match) == sale(IRON, 2, kind)


@pytest.mark.parametrize(("points", "takes"), [((9, 0), True), ((0, 9), False)])
def test_the_rusher_takes_the_last_good_only_when_ahead(points, takes):
    match = table(start_money=[9, 9, 2])
    match.state.score[:2], match.state.supply[JADE_CAMEL] = points, 1
    assert (choice(match, "rusher") == make_move(VISIT_CAMEL, JADE_CAMEL)) == takes


def test_a_slight_change_of_the_dice_makes_no_step_in_length():
    rolls = ({"third_round_roll": 6, "fourth_round_roll": roll} for roll in (1, 2, 3, 4))
    rounds = [play(GAME, ["planner"] * 4, 1000, **dice).games["rounds"].mean() for dice in rolls]
    assert np.ptp(rounds) < 0.25


def test_styles_live_up_to_their_names():
    seats = play(GAME, ["merchant", "collector", "planner", "planner"], 1000).seats
    assert seats["money"].mean(axis=0).argmax() == 0
    assert seats["score"].mean(axis=0).argmax() == 1
    rushed, calm = (play(GAME, [bot] * 4, 1000).games["rounds"] for bot in ("rusher", "planner"))
    assert rushed.mean() < calm.mean() - 0.3


def test_planners_treat_equal_regions_and_goods_alike():
    sales = play(GAME, ["planner"] * 4, 4000, links=0).tallies["sales"].sum(axis=0)[:18, 0]
    by_region = sales.reshape(6, GOODS).sum(axis=1)
    assert by_region[[2, 4, 5]].min() > 0.8 * by_region.max()
    assert by_region[[0, 1, 3]].min() > 0.6 * by_region[[0, 1, 3]].max()


def test_measures_agree_with_each_other():
    results = balance.run("taschkent", bots="random", games=400, rules={"max_trade_rounds": 5})
    games, seats = results.games, results.seats
    done = games[games.finished]
    assert 0 < len(done) < len(games)

    def share(metric, of=""):
        return pytest.approx(estimate(results, metric, of).estimate)

    assert ((games.rounds <= 11) & (games.end == "jade")).mean() == share("ended_by", "jade@11")
    assert games.finished.mean() == share("ended_by", "any@20")
    assert (games.first_cycle_rounds == 3).mean() == share("first_cycle", "3")
    assert seats[seats.ended_game].win.mean() == share("ender_win", "any")
    assert seats[seats.ended_game].eliminated.mean() == share("ender_eliminated", "any")
    assert (done.rounds - done.trigger_round).isin([0, 1]).all()
    best, winning = (rows.groupby("game").score.max() for rows in (seats, seats[~seats.eliminated]))
    assert (best > winning).mean() == share("best_cards_eliminated")
    sold = sum(estimate(results, "region_sales", f"region {n}").estimate for n in range(1, 7))
    assert sold == pytest.approx(seats.goods_sold.sum() / len(games))


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("goods", invariants.GOODS_LOST),
        ("posts_in_hand", invariants.POSTS_LOST),
        ("huts_in_hand", invariants.HUTS_LOST),
        ("won", invariants.TRADE_CARDS_LOST),
        ("action_hand", invariants.SIZES_WRONG),
        ("money", invariants.IN_DEBT),
        ("link_border", invariants.LINKS_ASTRAY),
    ],
)
def test_the_audit_notices(name, fault):
    match = table()
    assert GAME.audit(match.state, match.rules) == 0
    getattr(match.state, name).flat[0] = -1 if name == "money" else 2
    assert GAME.audit(match.state, match.rules) == fault


def test_a_redeal_changes_only_the_action_cards_of_others():
    match, stream, seen = table(), Stream(), set()
    give_card(match, PLAY_MONEY, 0)
    give_card(match, PLAY_POSTS, 1)
    state = match.state
    for _ in range(100):
        with np.errstate(over="ignore"):
            GAME.redeal(state, match.rules, 0, stream)
        assert list(state.action_hand[0]) == [1, 0, 0, 0, 0, 0]
        seen.add(int(state.action_hand[1].argmax()))
    assert len(seen) == ACTION_CARDS


def test_the_report_sets_exact_odds_beside_every_variant_of_the_dice(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        'game = "taschkent"\nplayers = [2]\ngames = 50\n'
        "[variants.long]\nthird_round_roll = 2\n[variants.rich]\nstart_money = 9\n"
    )
    balance.run(study, out=tmp_path / "out")
    page = (tmp_path / "out" / "report.md").read_text(encoding="utf-8")
    odds = page.split("## Cycle odds")[1].split("\n## ")[0]
    for exact in ("1/3 = 33.3%", "4/9 = 44.4%", "2/9 = 22.2%", "1/6 = 16.7%", "5/18 = 27.8%"):
        assert exact in odds
    assert "rich" not in odds
    assert "The set-up is a reconstruction" in page
    assert "the richer one simply wins" in page


def test_the_report_when_every_game_is_capped(tmp_path):
    balance.run(
        "taschkent", games=20, rules={"max_trade_rounds": 1, "third_round_roll": 7}, out=tmp_path
    )
    page = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "20 of 20 games capped" in page.split("## Cycle odds")[1]
    assert "whoever triggers the end" not in page
    assert "nan" not in page.replace("(", " ").replace("%", " ").split()
