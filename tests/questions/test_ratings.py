"""Ratings and their intervals, from wins that are set up by hand or drawn from known strengths."""

import math

import numpy as np
import pytest

import balance
from balance.questions.tournament.ratings import BLOCKS, rate


def evenly(wins):
    """The same wins, by (winner, loser), in every block of deals."""
    return np.tile(np.array(wins, float), (BLOCKS, 1, 1))


def ends(rating):
    return math.isfinite(rating.low), math.isfinite(rating.high)


def test_clean_sweeps_leave_intervals_open_even_for_bots_that_share_wins():
    twins_middle_last = [[0, 5, 10, 10], [5, 0, 10, 10], [0, 0, 0, 10], [0, 0, 0, 0]]
    first, twin, middle, last = rate(evenly(twins_middle_last), 2)
    assert first.estimate == pytest.approx(twin.estimate)
    assert (first.high, middle.low, middle.high, last.low) == (np.inf, -np.inf, np.inf, -np.inf)
    assert 0 < first.low < first.estimate
    assert last.estimate < last.high < 0


def test_the_closed_end_of_a_sweep_is_near_the_exact_bound():
    """320 wins of 320 put the chance to win at 0.025 ** (1 / 320) or more."""
    chance = 0.025 ** (1 / 320)
    winner, _ = rate(evenly([[0, 10], [0, 0]]), 1)
    assert winner.low == pytest.approx(200 * math.log10(chance / (1 - chance)), abs=15)


def test_a_cycle_of_sweeps_is_bounded():
    ring = rate(evenly([[0, 10, 0], [0, 0, 10], [10, 0, 0]]), 1)
    assert [ends(rating) for rating in ring] == [(True, True)] * 3


def test_a_bot_without_a_finished_game_has_no_rating_and_moves_no_other():
    better, idle, worse = rate(evenly([[0, 0, 30], [0, 0, 0], [10, 0, 0]]), 1)
    assert (idle.n, math.isnan(idle.estimate)) == (0, True)
    assert better.estimate == pytest.approx(200 * math.log10(3), abs=0.2)
    assert worse.estimate == pytest.approx(-better.estimate)
    assert [rating.n for rating in rate(evenly([[0, 0], [0, 0]]), 1)] == [0, 0]


@pytest.mark.parametrize("gap", [100, 900, 1200])
def test_intervals_cover_known_strengths(gap):
    truth, rng = np.array([gap, gap, -2 * gap]) / 3, np.random.default_rng(2)
    chance = np.triu(1 / (1 + 10 ** ((truth - truth[:, None]) / 400)), 1)
    covered = []
    for _ in range(150):
        won = rng.binomial(4, chance, (BLOCKS, 3, 3))
        wins = won + np.triu(4 - won, 1).transpose(0, 2, 1)
        covered += [r.low <= true <= r.high for r, true in zip(rate(wins, 1), truth, strict=True)]
    assert np.mean(covered) > 0.92


def test_the_report_words_an_open_interval(dice, tmp_path):
    """Nine sure points beat every roll."""
    study = {"players": 2, "bots": ["greedy", "planner"], "rules": {"sure_points": 9}}
    ratings = balance.tournament(dice, **study, games=400, out=tmp_path).ratings
    assert (ratings.bot[0], ratings.high[0], ratings.low[1]) == ("greedy", np.inf, -np.inf)
    assert f"+{ratings.low[0]:.0f} or more" in (tmp_path / "report.md").read_text("utf-8")
