"""Components that seats draw and then play are judged by their draws."""

import sys
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import balance
from balance import games
from balance.experiments.draws import acquiring_kinds
from tests.questions import deal as toy
from tests.questions.deal import cards


@pytest.fixture
def deal(monkeypatch):
    monkeypatch.setitem(games._PACKAGES, "deal", "deal")
    monkeypatch.setitem(sys.modules, "balance.games.deal", toy)
    return lambda **rules: balance.run("deal", games=8000, rules=rules)


def components(results):
    return results.components.set_index("name")


def test_the_effects_are_those_of_enumerating_every_deal(deal):
    """Each seat gets two cards. It may draw the twin of the one that it has just played."""
    deck = np.repeat([1, 2, 6], [4, 3, 1])
    got, expected = ({points: [] for points in (1, 2, 6)} for _ in range(2))
    for order in permutations(range(len(deck)), 4):
        drawn = deck[list(order)]
        first = (1 + np.sign(drawn @ [1, -1, 1, -1])) / 2
        for place, win in enumerate([first, 1 - first] * 2):
            left = deck if place < 2 else np.delete(deck, order[:place])
            for points in got:
                got[points].append((drawn[place] == points, win))
                expected[points].append((np.mean(left == points), win))

    def mean(pairs):
        weights, wins = np.transpose(pairs)
        return np.average(wins, weights=weights)

    found = components(deal(cards=cards(("One", 4, 1), ("Two", 3, 2), ("Six", 1, 6))))
    assert set(found.experiment) == {"drawn"}
    for name, points in (("One", 1), ("Two", 2), ("Six", 6)):
        exact = mean(got[points]) - mean(expected[points])
        assert found.effect[name] == pytest.approx(exact, abs=0.008)
    assert found.verdict["Six"] == "too strong"


def test_a_card_that_must_never_be_played_is_worth_what_it_gives_its_holder(deal):
    rows = [(name, 5, 2) for name in "ABC"]
    results = deal(cards=cards(*rows, ("Princess", 1, 8, "yes")), hand=2, length=2)
    assert components(results).verdict["Princess"] == "too strong"
    assert "a seat that draws it wins" in " ".join(results.findings)


def test_equal_cards_are_fine_though_only_winners_get_to_draw(deal):
    rows = [("Common", 12, 0), ("Scarce", 3, 0), ("Rare", 1, 0)]
    rules = {"hand": 3, "length": 3, "head_start": 5, "only_the_leader_draws": True}
    found = components(deal(cards=cards(*rows), **rules))
    assert found.effect.abs().max() < 0.01
    assert set(found.verdict) == {"fine"}


def test_hands_that_are_passed_on_make_it_a_choice(deal):
    assert set(components(deal(hand=4, length=4, is_a_draft=True)).experiment) == {"chosen"}


def test_what_the_game_says_goes_before_the_piles():
    assert acquiring_kinds(replace(toy.GAME, uses=("play",)), "cards", None) == ()
    assert acquiring_kinds(replace(toy.GAME, acquires=("play",)), "cards", None) == ("play",)
    with pytest.raises(ValueError, match="unknown kind of move in takes 'count'"):
        replace(toy.GAME, uses=("count",))


def test_without_the_experiment_there_is_no_verdict(deal):
    results = balance.run("deal", games=2000, experiments=False)
    assert set(results.components.verdict) == {"not tested"}
    assert results.scorecard.set_index("topic").grade["Components"] == "not tested"
