"""Whole games: the bots' results, the measures and the report."""

import numpy as np
import pytest

import balance
from balance.engine import MISSING, WHOLE_WIN
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from tests.helpers import estimate, play


@pytest.mark.parametrize(("players", "median"), [(2, 18), (3, 15), (4, 13)])
def test_planners_finish_in_good_time(players, median):
    games = play(GAME, ["planner"] * players, 1000).games
    assert games["finished"].mean() >= 0.995
    assert np.median(games["rounds"]) <= median


def test_the_planner_beats_greedy_from_the_worse_seat():
    assert play(GAME, ["greedy", "planner"], 400).seats["win"][:, 1].mean() > 0.7 * WHOLE_WIN


def test_saboteurs_turn_more_tiles_and_drag_the_race_out():
    calm, spiteful = (play(GAME, [bot] * 3, 150) for bot in ("planner", "saboteur"))
    assert spiteful.games["rounds"].mean() > 1.3 * calm.games["rounds"].mean()
    rates = [b.seats["tiles_turned"].sum() / b.games["turns"].sum() for b in (calm, spiteful)]
    assert rates[1] > 1.3 * rates[0]


@pytest.mark.parametrize("kind", ["swap", "turn", "ferry"])
def test_planners_cope_with_a_ban(kind):
    batch = play(GAME, [GAME.player("planner", banned=[kind])] * 3, 100)
    used = {
        "swap": batch.seats["swaps"],
        "turn": batch.seats["tiles_turned"],
        "ferry": batch.seats["crossing"] == r.BY_FERRY,
    }
    assert [name for name, column in used.items() if not column.any()] == [kind]
    assert batch.games["finished"].mean() > 0.7


def test_the_measures_fit_together():
    batch = play(GAME, ["planner"] * 3, 300)
    games, seats = batch.games, batch.seats
    assert seats["crossed"][seats["win"] > 0].all()
    assert np.array_equal(seats["crossing_round"] == MISSING, ~seats["crossed"])
    rounds = np.where(seats["crossed"], seats["crossing_round"], 10_000)
    assert np.array_equal(games["first_crossing_round"], rounds.min(axis=1))
    assert set(games["first_crossing"]) == {r.BY_BRIDGE, r.BY_SWAPPED_BRIDGE, r.BY_FERRY}
    bridge, _, peninsula = batch.tallies["pattern_on_way"].sum(axis=0)[:3]
    assert bridge[1] == games["finished"].sum() <= bridge[0] + peninsula[0]
    assert batch.tallies["tile_on_way"].sum(axis=0)[0, 1] == 2 * bridge[1]


def test_a_higher_cap_that_no_game_reaches_changes_nothing():
    results = balance.run(GAME.name, games=50, variants={"higher": {"max_rounds": 300}}, jobs=1)
    change = estimate(results, "rounds_change", variant="higher")
    assert (change.estimate, change.n) == (0, 50)


def test_an_unwinnable_game_runs_and_is_reported_as_such(tmp_path):
    rules = {"straight_bridges": 0, "peninsulas": 0, "max_rounds": 30}
    results = balance.run(GAME.name, games=20, rules=rules, out=tmp_path, jobs=1)
    page = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert not results.games.finished.any()
    assert "unwinnable" in page
    assert "no winner's way" in page.replace("\\", "")
    assert "nan" not in page.replace("(", " ").split()


def test_the_report_names_the_reading_and_the_real_counts(tmp_path):
    variants = {"box": {"board": "same-box", "river_length": 12, "tile_groups.switch": 50}}
    balance.run(GAME.name, games=20, variants=variants, out=tmp_path, jobs=1)
    page = (tmp_path / "report.md").read_text(encoding="utf-8").replace("\\", "")
    assert "board = same-box the board keeps its land tiles" in page
    assert "board = same-width the board keeps its columns" in page
    assert "| box | same-box | 12 | 9 |" in page
    assert "| box | 13 | 42 | 22 | 8 | 3 | 2 | 90 | 2/1/1/10 |" in page
