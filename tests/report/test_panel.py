import json
from pathlib import Path

import pytest

import balance
from tests.helpers import assert_same

pytestmark = pytest.mark.panel

# A head start of a point is worth 31 points to rollers, and every game to takers of sure points.
STUDY = """game = "dice"
players = 2
games = 4000
[rules]
head_start = [1, 0]
[bot.greedy]
noise = 0.1
[targets]
seat_gap = { max = 0.45 }
"""


@pytest.fixture
def study(dice, cli):
    Path("s.toml").write_text(STUDY)
    return "s.toml"


def test_a_report_checks_its_headline_with_other_players(study):
    results = balance.run(study, out="out")
    assert "depends on the players" in results.answer
    assert results.scorecard.set_index("topic").grade["Fair seats"] == "undecided"
    panel = results.panel
    assert list(panel.columns) == [*results.summary.columns, "table"]
    gaps = panel[panel.metric == "seat_gap"].set_index("table").estimate
    assert list(gaps.index) == ["planner", "planner with mistakes", "greedy"]
    assert gaps["planner"] == pytest.approx(11 / 36, abs=0.04)
    assert gaps["greedy"] > 0.7
    findings = json.loads(Path("out/findings.json").read_text("utf-8"))["findings"]
    assert ["greedy"] in [found["panel"]["against"] for found in findings if found["panel"]]
    assert balance.load("out").answer == results.answer
    without = balance.run(study, out="without", panel=False)
    assert without.panel.empty
    assert_same(results, without)


def test_what_no_player_changes_holds_for_all(dice):
    results = balance.run(dice, games=500, rules={"length": 3}, focus=["rounds"], panel=True)
    assert "This holds for all three kinds of player" in results.answer


def test_check_tells_of_a_dependence_and_fails_only_if_asked(study, cli):
    usual = cli("check", study)
    assert usual.exit_code == 0
    assert "depends on the players" in usual.stdout
    assert cli("check", study, "--for-all-players").exit_code == 1
    assert cli("check", study, "--for-all-players", "--no-panel").exit_code == 2


def test_the_deck_builders_favoured_seat_depends_on_the_players():
    results = balance.run("deck-builder", players=2, bots="money", games=20_000, panel_games=20_000)
    wins = results.panel.query("metric == 'seat_win' and of == '1'").set_index("table")
    assert wins.high["money"] < 0.5 < wins.low["tuned-money"]
    assert "the favoured seat changes" in results.answer


@pytest.mark.slow
def test_taschkents_endings_depend_on_the_players():
    results = balance.run("taschkent", games=2000, focus=["end"], panel=True)
    assert results.scorecard.set_index("topic").with_other_players["Endings"] == "depends"
    assert "depends on the players" in results.answer
    assert {"learned 1", "learned 2"} <= set(results.panel.table)
