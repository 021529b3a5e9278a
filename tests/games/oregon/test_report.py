"""Oregon's measures, and its part of a report."""

import numpy as np
import pytest

import balance
from balance.games.oregon import GAME
from balance.games.oregon.records import BUILDING_KEYS
from tests.helpers import estimate, play


def test_tallies_agree_with_the_seats():
    batch = play(GAME, ["planner", "greedy", "random"], 200)
    seats = batch.seats
    total = {name: batch.tallies[name].sum(axis=0) for name in batch.tallies.dtype.names}
    assert total["cell_points"][:, 0].sum() == seats["score"].sum()
    assert total["cell_farmer"][:, 0].sum() == seats["farmers_placed"].sum()
    assert total["cell_win"][:, 0].sum() == (seats["win"] * seats["farmers_placed"]).sum()
    built = seats["buildings_placed"].sum() + seats.size
    assert total["cell_building"][:, 0].sum() == total["building_yield"][:, 1].sum() == built
    paid = [seats[f"{key}_points"].sum() for key in BUILDING_KEYS]
    assert total["building_yield"][:, 0].tolist() == paid
    assert np.array_equal(seats["group_points"], 5 * seats["groups"])
    assert np.array_equal(batch.games["start_harbor"], (seats["start_tile"] == 1).any(axis=1))
    assert (seats["ended_game"].sum(axis=1) == 1).all()


def test_a_strong_start_tile_is_found():
    rules = {"points.harbor": 30, "buildings.harbor": 0}
    results = balance.run("oregon", players=4, games=3000, rules=rules, report=False)
    assert estimate(results, "start_tile_win", "harbor").low > 0.3
    assert "dealt the start tile “harbor” wins" in results.answer


@pytest.mark.parametrize("rounds", [1, 4])
def test_a_report_of_capped_games_claims_no_wins(rounds, tmp_path):
    balance.run("oregon", players=2, games=100, rules={"max_rounds": rounds}, out=tmp_path)
    page = (tmp_path / "report.md").read_text("utf-8")
    assert "nan" not in page.replace("(", " ").replace("%", " ").split()
    assert "Win share by start tile" not in page
    assert "Where winners stand" not in page
    assert "in per cent of games, with two players (100 of 100 games capped)" in page.replace(
        "\\", ""
    )
