"""What is undecided or was not tested is never called sound or fine."""

import re

import pytest

import balance
from balance.sections import ReportTable
from tests.stall import cards

ALL_CLEAR = r"sound|no problem|all finish|are fine|Nothing here calls"


def grades(results):
    return dict(zip(results.scorecard.topic, results.scorecard.grade, strict=True))


@pytest.mark.parametrize("sweep", [{}, {"length": [2]}])
def test_one_game_settles_nothing(dice, sweep):
    results = balance.run(dice, games=1, sweep=sweep)
    assert not {"fine", "a problem"} & set(grades(results).values())
    assert not re.search(ALL_CLEAR, " ".join([results.answer, *results.findings]))
    assert results.verdicts.games_needed.min() >= 999


def test_variants_are_undecided_until_enough_games_show_them_to_be_fair(dice):
    def verdicts(games):
        study = {"players": 2, "rules": {"length": 9}, "sweep": {"varnish": [1, 2, 3]}}
        options = balance.run(dice, games=games, **study, report=False).options
        return set(options.query("goal == 'seat_gap' and skill == 'regular'").verdict)

    assert (verdicts(500), verdicts(40_000)) == ({"undecided"}, {"met"})


def test_a_variant_whose_games_end_by_stalling_is_to_be_avoided():
    results = balance.run("ticket-to-ride", games=300, sweep={"trains": [90]}, report=False)
    assert re.search(r"Avoid trains 90, where \d+% of games stall", results.answer)
    assert any(f.verdict == "stalls" for f in results.document.warnings)


def test_a_variant_that_unbalances_the_roles_is_not_sound():
    results = balance.run("duel", games=4000, sweep={"heroes.Witch.health": [5]}, report=False)
    wins = results.summary.query("metric == 'role_win' and variant != 'baseline'").estimate
    assert wins.max() - wins.min() > 0.3
    roles = results.options.query("goal == 'role_gap' and skill == 'regular'")
    assert roles.verdict.iloc[-1] == "missed"
    assert results.decision.verdict != "change"


def test_components_without_experiments_are_not_tested(stall):
    rules = {"cards": cards(("A", 3, 3), ("B", 4, 4), ("Ruin", 0, 9))}
    results = balance.run(stall, games=20_000, rules=rules, experiments=False)
    assert grades(results)["Components"] == "not tested"
    assert set(results.components.verdict) == {"not tested"}
    assert re.search(r"did not test .*any card", results.answer)


def test_a_card_that_no_seat_is_ever_offered_keeps_the_table_from_being_fine():
    rules = {"cards.Palace.cost": 50}
    results = balance.run("draft", games=2000, rules=rules, component_tolerance=0.9)
    verdicts = results.components.set_index("name").verdict
    assert (verdicts["Palace"], set(verdicts.drop("Palace"))) == ("not tested", {"fine"})
    assert grades(results)["Components"] == "undecided"


def test_only_a_scorecard_without_doubts_finds_no_problem(stall):
    rules = {"cards": cards(("A", 3, 3), ("B", 4, 4), ("C", 5, 5))}
    for games, is_clear in ((20_000, True), (200, False)):
        results = balance.run(stall, games=games, rules=rules)
        assert ("undecided" not in grades(results).values()) is is_clear
        assert ("we find no problem" in results.answer) is is_clear


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("dice", {"head_start": [3]}),
        ("stall", {"cards": cards(("A", 3, 3), ("B", 4, 4), ("Dragon", 9, 0))}),
        ("duel", {"heroes.Witch.health": 5}),
    ],
    ids=["seats", "cards", "roles"],
)
def test_random_play_passes_no_verdict(dice, stall, game, rules):
    results = balance.run(game, players=2, games=2000, rules=rules, bots="random")
    verdicts = {
        "met",
        "missed",
        "too strong",
        "too weak",
        "hardly matters",
        "cycle",
        "open",
        "runs away",
    }
    assert not verdicts & set(results.findings_table.verdict)
    assert set(results.components.verdict) <= {"not tested"}
    assert set(results.verdicts.verdict) == {"undecided"}
    blocks = (block for section in results.document.sections for block in section.blocks)
    rows = (row for block in blocks if isinstance(block, ReportTable) for row in block.text_rows)
    assert not {"within", "outside", "fine", "too strong"} & {e for row in rows for e in row}
