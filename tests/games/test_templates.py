"""The four templates: their rules, their known answers, and the copies that `init` makes."""

from pathlib import Path

import numpy as np
import pytest

import balance
from balance.engine import make_move
from balance.games import find_game, template_names
from balance.games.templates.deck_builder import rules as deck
from balance.games.templates.draft import rules as draft
from balance.games.templates.duel import rules as duel
from tests.helpers import ROOT, estimate, new_match, play

COTTAGE, VINEYARD, GUARD = 0, 6, 9
COPPER, SILVER, LARGE_ESTATE, SMITH, FEAST_DAY = 0, 1, 5, 6, 12


@pytest.mark.parametrize(
    ("bots", "shares"),
    [
        (["money", "money"], (0.243, 0.423, 0.334)),
        (["smith", "money"], (0.480, 0.215, 0.306)),
        (["tuned-money", "tuned-money"], (0.520, 0.408, 0.072)),
        (["tuned-smith", "tuned-money"], (0.765, 0.168, 0.067)),
    ],
)
def test_the_deck_builder_has_its_known_answers(bots, shares):
    first = play(find_game("deck-builder"), bots, 100_000).seats["win"][:, 0]
    found = [np.mean(first == win) for win in (840, 0, 420)]
    assert found == pytest.approx(shares, abs=0.005)


def test_actions_give_actions_buys_coins_and_cards():
    match = new_match(find_game("deck-builder"), 2)
    state = match.state
    state.hand[0], state.deck[0], state.actions, state.coins = 0, 0, 1, 0
    state.hand[0, [SMITH, FEAST_DAY, COPPER]] = 1
    state.deck[0, SILVER], state.discards[0, SILVER] = 1, 2
    match.play(make_move(deck.PLAY, FEAST_DAY), make_move(deck.PLAY, SMITH))
    assert (state.actions, state.buys, state.coins) == (0, 2, 2 + 1 + 3 * 2)
    state.supply[LARGE_ESTATE] = 1
    match.play(make_move(deck.BUY, LARGE_ESTATE))
    assert match.legal_moves() == [deck.END_TURN, make_move(deck.BUY, COPPER)]
    match.play(deck.END_TURN)
    assert (state.over, state.end, state.score[0]) == (True, deck.LAST_PILE, 9)


def test_a_draft_scores_points_sets_majorities_and_coins():
    match = new_match(find_game("draft"), 3)
    state = match.state
    state.coins[:3] = [5, 0, 0]
    state.town[0, [COTTAGE, VINEYARD, GUARD]] = [2, 3, 2]
    state.town[1, GUARD], state.town[2, GUARD] = 2, 1
    points = [draft.points(state, match.rules, seat) for seat in range(3)]
    assert points == [2 + 2 * 2 + 8 + (2 + 3), 2 + 3, 1]


def test_the_rules_of_draft_are_plain():
    game = find_game("draft")
    assert not game.has_own_redeal


@pytest.mark.parametrize(
    ("orders", "health"),
    [
        ((duel.STRIKE, duel.FEINT), [10, 7]),
        ((duel.GUARD, duel.FEINT), [5, 10]),
        ((duel.STRIKE, duel.STRIKE), [9, 9]),
        ((duel.SPECIAL, duel.GUARD), [10, 10]),
        ((duel.SPECIAL, duel.STRIKE), [8, 6]),
    ],
)
def test_the_orders_of_a_duel_meet(orders, health):
    match = new_match(find_game("duel"), 2, roles=["Knight", "Rogue"])
    match.state.score[:2] = 10
    match.play(orders[0])
    assert list(match.state.score[:2]) == [10, 10]
    match.play(orders[1])
    assert list(match.state.score[:2]) == health


@pytest.mark.slow
@pytest.mark.parametrize("name", template_names())
def test_a_copy_runs_and_plays_as_its_template(name, cli):
    assert cli("init", name, "mine").exit_code == 0
    assert cli("run", "mine/study.toml", "--games", 240, "--out", "o").exit_code == 0
    study = ROOT / "balance/games/templates" / name.replace("-", "_") / "study.toml"
    assert balance.load("o").seats.equals(balance.run(study, games=240).seats)


@pytest.mark.slow
def test_a_card_and_a_bot_are_added_in_the_spreadsheets_alone(cli):
    cli("init", "deck-builder", "mine")
    folder = Path("mine/my_deck_builder")
    with (folder / "cards.csv").open("a") as cards:
        cards.write("Mint,action,3,10,,4,,1,1,,\n")
    with (folder / "buy-lists.csv").open("a") as lists:
        lists.write("minter,Large estate,,,,\nminter,mint,,,,\nminter,Silver,,,,\n")
    results = balance.run("mine/study.toml", bots=["minter", "tuned-smith"], games=400)
    assert estimate(results, "bot_win", "minter").low > 0.9
    assert estimate(results, "cards_taken", "Mint").estimate > 0
