"""What is undecided or was not tested is never called sound or fine."""

import re

import pytest

import balance
from tests.stall import cards

ALL_CLEAR = r"sound|no problem|all finish|are fine|Nothing here calls"


def grades(results):
    return dict(zip(results.scorecard.topic, results.scorecard.grade, strict=True))


def advice(results):
    return next(f.text for f in results.document.ranked if f.verdict == "keep")


@pytest.mark.parametrize("sweep", [{}, {"trains": [40]}])
def test_one_game_settles_nothing(sweep):
    results = balance.run("ticket-to-ride", games=1, sweep=sweep)
    assert not {"fine", "a problem"} & set(grades(results).values())
    assert not re.search(ALL_CLEAR, " ".join([results.answer, *results.findings]))
    assert results.verdicts.games_needed.min() >= 999


def test_undecided_variants_are_counted_apart_from_those_that_are_fine(dice):
    study = {"players": 2, "rules": {"length": 9}, "sweep": {"varnish": [1, 2, 3]}}
    few, many = (advice(balance.run(dice, games=games, **study)) for games in (500, 40_000))
    assert few == "We cannot tell about the seats with every variant."
    assert many == "The seats and the length are fine with every variant."


def test_a_variant_whose_games_end_by_stalling_is_to_be_avoided():
    results = balance.run("ticket-to-ride", games=300, sweep={"trains": [90]})
    assert advice(results) == "Keep the present rules, and avoid trains 90, where games stall."
    assert any(f.verdict == "stalls" for f in results.document.warnings)


def test_a_variant_that_unbalances_the_roles_is_not_sound():
    results = balance.run("duel", games=4000, sweep={"heroes.Witch.health": [5, 9]})
    wins = results.summary.query("metric == 'role_win' and variant != 'baseline'").estimate
    assert wins.max() - wins.min() > 0.3
    assert "the roles are unequal" in advice(results).lower()
    assert not re.search(ALL_CLEAR, results.answer)


def test_components_without_experiments_are_not_tested():
    rules = {"cards.Cottage.points": -20, "cards.Palace.cost": 30}
    results = balance.run("draft", games=2000, rules=rules, experiments=False)
    assert grades(results)["Components"] == "not tested"
    assert set(results.components.verdict) == {"not tested"}
    assert "did not test the components" in results.answer
    assert not re.search(ALL_CLEAR, results.answer)


def test_a_card_that_no_seat_is_ever_offered_keeps_the_table_from_being_fine():
    rules = {"cards.Palace.cost": 50}
    results = balance.run("draft", games=2000, rules=rules, component_tolerance=0.9)
    verdicts = results.components.set_index("name").verdict
    assert (verdicts["Palace"], set(verdicts.drop("Palace"))) == ("not tested", {"fine"})
    assert grades(results)["Components"] == "undecided"


def test_only_a_scorecard_that_is_all_fine_finds_no_problem(stall):
    rules = {"cards": cards(("A", 3, 3), ("B", 4, 4), ("C", 5, 5))}
    for games, is_clear in ((20_000, True), (200, False)):
        results = balance.run(stall, games=games, rules=rules)
        assert (set(grades(results).values()) == {"fine"}) is is_clear
        assert results.answer.startswith("We find no problem") is is_clear
