"""The answer, the scorecard and the warnings, on a toy whose truth is known."""

import json
import re

import pytest

import balance

UNFAIR = {"players": 2, "games": 4000, "rules": {"head_start": [2, 0]}}
# A seat's first roll is dealt and matters much, which would be a problem of its own.
ANY_ROLL = {"component_tolerance": 0.9}


def grades(results):
    return dict(zip(results.scorecard.topic, results.scorecard.grade, strict=True))


def test_a_fair_game_needs_no_change(dice, tmp_path):
    results = balance.run(
        dice, players=2, games=20_000, rules={"length": 50}, **ANY_ROLL, out=tmp_path, report=False
    )
    assert results.decision.verdict == "keep"
    assert grades(results)["Fair seats"] == "fine"
    stored = json.loads((tmp_path / "findings.json").read_text("utf-8"))
    assert len(stored["answer"]) <= 3
    assert " ".join(stored["answer"]) == results.answer


def test_a_head_start_is_the_problem(dice):
    results = balance.run(dice, **UNFAIR)
    assert grades(results)["Fair seats"] == "a problem"
    assert re.search(r"The first seat wins 7\d%", results.answer)
    assert grades(balance.run(dice, players=2, games=30))["Fair seats"] == "undecided"


@pytest.mark.parametrize(
    ("rules", "sweep", "metrics"),
    [
        ({}, {"head_start": [[0, 0], [4, 0]]}, {"seat_gap"}),
        ({}, {"head_start": [[0], [30]]}, {"score"}),
        ({"bonus": {"six": 0}}, {"length": [1, 2]}, {"rounds"}),
    ],
)
def test_the_largest_effect_comes_first(dice, rules, sweep, metrics):
    results = balance.run(dice, players=2, games=2000, rules=rules, sweep=sweep)
    found = results.findings_table
    assert found[found.question != "warnings"].metric.iloc[0] in metrics


def test_the_focus_goes_before_a_larger_effect(dice):
    study = {"players": 2, "games": 2000, "sweep": {"length": [1, 9]}, **ANY_ROLL}
    assert "rounds from 1" in balance.run(dice, **study).document.answer[0]
    assert balance.run(dice, **study, focus=["tie"]).findings_table.metric[0] == "tie"
    with pytest.raises(balance.InputError, match=r"focus.*'rounds'"):
        balance.run(dice, focus=["ronds"])


def test_the_fair_variant_is_suggested_and_confirmed_on_other_deals(dice, tmp_path):
    results = balance.run(
        dice,
        **UNFAIR,
        **ANY_ROLL,
        sweep={"head_start.2": [1, 2, 3]},
        out=tmp_path,
    )
    assert re.search(r"We suggest [^:]* 2: .*, as fresh deals confirm", results.answer)
    fresh = balance.load(tmp_path / "fresh")
    assert fresh.manifest.seed != results.manifest.seed
    assert set(fresh.games.variant) == {"baseline", "head_start.2=2"}
    assert len(results.games) == 4 * 4000
    assert balance.load(tmp_path).answer == results.answer
    balance.run(dice, games=10, out=tmp_path, overwrite=True, report=False)
    assert not (tmp_path / "fresh/manifest.json").exists()


def test_the_smallest_change_that_meets_the_targets_is_suggested(dice):
    targets = {"rounds": {"min": 3}}
    results = balance.run(dice, games=500, sweep={"length": [2, 3, 4, 5]}, targets=targets)
    assert "We suggest length 3" in results.answer


def test_a_sweep_without_targets_says_what_to_avoid(dice):
    results = balance.run(
        dice, players=2, games=500, rules={"cap": 3}, **ANY_ROLL, sweep={"length": [2, 3, 4]}
    )
    assert "Avoid length 4, where 100% of games never finish" in results.answer


@pytest.mark.parametrize(
    ("study", "said"),
    [
        ({"bots": "greedy"}, "scores hardly ever tell the seats apart"),
        ({"rules": {"length": 3, "cap": 2}}, "100% of games never finish"),
    ],
)
def test_a_broken_game_is_the_answer(dice, study, said):
    results = balance.run(dice, games=200, focus=["rounds"], **study)
    assert said in results.answer
    assert results.document.ranked[0].is_warning


def test_a_warning_stays_with_its_player_count(dice):
    """Takers of sure points all tie, unless the third seat has a head start."""
    study = {"players": [2, 3], "bots": "greedy", "rules": {"head_start": [0, 0, 1]}}
    results = balance.run(dice, games=200, **study)
    (warning,) = (found for found in results.document.warnings if found.verdict == "degenerate")
    assert warning.text.startswith("With two players every score is 3, so there the points")
    assert any("With three players the third seat wins 100" in text for text in results.findings)


def test_a_move_that_nobody_makes_is_a_warning_unless_it_is_banned(dice):
    def warnings(**study):
        return [found.text for found in balance.run(dice, games=200, **study).document.warnings]

    assert warnings() == ["No seat ever makes the moves “take three” and “take nothing”."]
    assert warnings(bot={"planner": {"banned": ["take-three", "take-nothing"]}}) == []
    assert warnings(bots="random") == []


def test_lengths_are_also_given_in_minutes(dice):
    results = balance.run(dice, players=3, games=1000, rules={"length": 4}, minutes_per_turn=2.5)
    assert results.summary.set_index("metric").estimate["minutes"] == 30
    assert "or 30 minutes" in " ".join(results.scorecard.text)
