"""Components' effects, on a toy in which they can be worked out."""

from itertools import product

import numpy as np
import pytest

import balance
from tests.stall import cards

FAIR = [("A", 3, 3), ("B", 4, 4), ("C", 5, 5), ("D", 6, 6)]


def wins_with_a_lead_of(points):
    rolls = np.array(list(product(range(1, 7), repeat=4)))
    return float(np.mean((1 + np.sign(points + rolls @ [1, 1, -1, -1])) / 2))


def by_name(table):
    return table.set_index("name")


def test_a_planted_strong_and_a_useless_card_come_first_with_their_exact_effects(stall, tmp_path):
    rules = {"cards": cards(*FAIR, ("Dragon", 4, 2), ("Ruin", 0, 3))}
    results = balance.run(stall, rules=rules, out=tmp_path)
    first, second = (finding.text for finding in results.document.leading[:2])
    assert "“Dragon” is too strong" in first
    assert "“Ruin” is too weak" in second
    found = by_name(results.components)
    exact = {"Dragon": 0.5 - wins_with_a_lead_of(-2), "Ruin": wins_with_a_lead_of(-5) - 0.5}
    for name, effect in {**exact, "A": wins_with_a_lead_of(-2) - 0.5}.items():
        assert found.effect[name] == pytest.approx(effect, abs=0.02)
    assert (found.use["Dragon"], found.use["Ruin"]) == ("always taken", "never taken")
    assert (found.offered["A"], found.cost["Ruin"]) == (1, 3)
    assert (tmp_path / "figures/components-1-cost.png").exists()
    assert balance.load(tmp_path).components.equals(results.components)


def test_what_winners_merely_hold_is_not_called_strong(stall):
    results = balance.run(stall, rules={"cards": cards(*FAIR, ("Cup", 2, 2, "red", "yes"))})
    cup = by_name(results.components).loc["Cup"]
    assert cup.holders_win > 0.8
    assert (cup.effect, cup.verdict) == (0, "fine")
    assert any("where a typical card makes" in text for text in results.findings)


def test_a_staple_gets_no_verdict_and_the_tolerance_can_be_set(stall):
    def verdicts(*row, **study):
        results = balance.run(stall, games=4000, rules={"cards": cards(*FAIR, row)}, **study)
        return by_name(results.components).verdict["X"]

    assert verdicts("X", 0, 1) == "too weak"
    assert verdicts("X", 0, 1, component_tolerance=0.2) == "fine"
    assert verdicts("X", 0, 1, "red", "no", "yes") == "staple"
    assert verdicts("X", 0, 1, experiments=False) == "not tested"


def test_the_experiments_do_not_depend_on_the_threads_and_are_kept(stall, cli):
    one, other = (balance.run("draft", games=1000, jobs=jobs).components for jobs in (1, 3))
    assert one.equals(other)
    assert "Forcing" in cli("run", stall, "--games", 500, "--out", "o").stderr
    assert "Forcing" not in cli("run", stall, "--games", 500, "--out", "o").stderr


def test_a_card_that_is_off_only_in_a_variant_is_named(stall):
    variants = {"rich": {"cards.A.worth": 6}, "long": {"length": 2}}
    results = balance.run(stall, games=4000, rules={"cards": cards(*FAIR)}, variants=variants)
    (off,) = (found for found in results.document.ranked if found.verdict == "too strong")
    assert off.text.startswith("With two players and “rich” the card “A” is too strong")
    assert off.facts[0].estimate == pytest.approx(0.5 - wins_with_a_lead_of(-3), abs=0.03)
    (section,) = (s for s in results.document.sections if s.title.endswith("in the variants"))
    assert [row[1] for row in section.blocks[-1].rows] == ["–", "A", "–"]


@pytest.mark.parametrize("game", ["oregon", "taschkent", "ticket-to-ride"])
def test_a_built_in_game_counts_its_offers(game):
    found = balance.run(game, players=2, games=500).components
    taken = found.dropna(subset="taken")
    assert len(taken) >= 6
    assert 0 < taken.taken.mean() < 1
    assert found.effect.notna().sum() >= 4


def test_ablate_says_what_a_seat_loses_without_each_card_and_finds_the_pair(stall, tmp_path):
    others = ("X", 3, 3), ("Y", 4, 4), ("Z", 5, 5)
    rules = {"cards": cards(("Bow", 0, 0), ("Arrow", 0, 0), *others), "length": 2, "combo": 3}
    bans, dealt = balance.ablate(stall, games=4000, rules=rules, out=tmp_path, report=False)
    results = balance.load(tmp_path)
    without = by_name(results.without)
    assert without.win["Bow"] == pytest.approx(wins_with_a_lead_of(-3), abs=0.03)
    assert (without.verdict["Bow"], without.verdict["Z"]) == ("wins less", "does about as well")
    (pair,) = results.pairs.itertuples()
    assert ({pair.first, pair.second}, pair.verdict) == ({"Bow", "Arrow"}, "more together")
    lone = wins_with_a_lead_of(-3)
    assert pair.gain == pytest.approx(lone - lone**2 / (lone**2 + (1 - lone) ** 2), abs=0.03)
    assert (len(bans), len(dealt)) == (1, 0)


def test_two_cards_that_stand_in_for_each_other_are_worth_less_together(stall, tmp_path):
    rules = {"cards": cards(("Axe", 3, 0), ("Saw", 3, 0), *FAIR)}
    balance.ablate(stall, games=2000, rules=rules, out=tmp_path, report=False)
    assert "“Axe” and “Saw” are worth less together" in " ".join(balance.load(tmp_path).findings)


@pytest.mark.slow
def test_a_learned_bot_trains_under_a_ban_that_costs_it(stall, tmp_path):
    """It has seen so little of the second best card that it must learn to fall back on it."""
    rules = {"cards": cards(("Best", 6, 0), ("Good", 4, 0), *FAIR)}
    study = {"bots": "learned", "learn": {"unadvised": True, "effort": 0.05}, "games": 4000}
    balance.ablate(stall, rules=rules, out=tmp_path, report=False, **study)
    without = by_name(balance.load(tmp_path).without)
    assert without.retrained.to_dict() == {name: name == "Best" for name in without.index}
    assert without.win["Best"] == pytest.approx(wins_with_a_lead_of(-2), abs=0.04)
