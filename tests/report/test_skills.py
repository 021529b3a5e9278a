"""Other skills play the study's rules too."""

from pathlib import Path

import pytest

import balance
from balance.experiments.skills import experts_for, with_skills
from balance.study import load_study
from tests.helpers import assert_same

pytestmark = pytest.mark.panel

# A head start of a point is worth 31 percentage points to seats that roll.
STUDY = {"players": 2, "games": 4000, "rules": {"head_start": [1, 0]}, "remedy": False}


def test_other_skills_play_beside_the_study_and_leave_its_games_alone(dice, tmp_path):
    results = balance.run(dice, **STUDY, out=tmp_path, report=False, panel=True)
    assert "This also holds for casual players" in results.answer
    panel = results.panel
    assert list(panel.columns) == [*results.summary.columns, "table"]
    gaps = panel[panel.metric == "seat_gap"].set_index("table").estimate
    assert list(gaps.index) == ["regular", "casual", "mixed"]
    assert gaps["regular"] == pytest.approx(11 / 36, abs=0.04)
    assert balance.load(tmp_path).answer == results.answer
    without = balance.run(dice, **STUDY, panel=False)
    assert without.panel.empty
    assert_same(results, without)


@pytest.mark.parametrize(("skills", "status"), [("", 1), ('skills = ["regular"]', 0)])
def test_check_fails_for_any_skill_that_the_study_is_for(dice, cli, skills, status):
    """Rollers score 35 in ten rounds, and casual ones a third of a point less at least."""
    Path("s.toml").write_text(
        f'game = "dice"\nplayers = 4\ngames = 20000\n{skills}\n'
        "rules.length = 10\ntargets.score.min = 34.8"
    )
    done = cli("check", "s.toml")
    assert done.exit_code == status
    assert ("among casual players" in done.stdout) is bool(status)


@pytest.mark.slow
def test_taschkents_experts_find_the_seats_far_less_fair():
    results = balance.run("taschkent", games=4000, experiments=False, remedy=False)
    gaps = results.options.query("goal == 'seat_gap'").set_index("skill")
    assert gaps.verdict["expert"] == "missed"
    assert gaps.low["expert"] > gaps.high["regular"]
    assert "among experts" in results.answer.lower()


@pytest.mark.parametrize(("asked", "slow"), [({}, 2000), ({"panel_games": 9000}, 9000)])
def test_experts_that_look_ahead_play_fewer_games_unless_the_study_asks(asked, slow):
    study = load_study("oregon", {"players": [2, 3], **asked})
    added = with_skills(study, experts_for(study), 9000).cells[2:]
    games = {(cell.players, cell.purpose["detail"]): cell.games for cell in added}
    assert games.pop((2, "expert")) == games.pop((2, "mixed")) == slow
    assert set(games.values()) == {9000}
