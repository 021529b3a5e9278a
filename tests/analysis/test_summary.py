"""The summary against pandas on the same tables, and against a game's exact odds."""

import numpy as np
import pytest
from scipy import stats

import balance
from balance.analysis.columns import as_array, moved
from balance.analysis.estimates import (
    change_estimates,
    changes_of,
    estimates_of,
    level_estimates,
    measure_matchup,
)
from tests.helpers import estimate


def test_estimates_equal_the_plain_means_of_the_tables(dice):
    results = balance.run(
        dice, players=3, bots=["planner", "random"], games=6000, rules={"length": 2}, chunk_size=700
    )
    games, seats = results.games, results.seats
    second, random = seats[seats.seat == 2], seats[seats.bot == "random"]
    expected = {
        ("seat_win", "2"): second.win,
        ("bot_win", "random"): random.win,
        ("bot_seat_win", "random@2"): random[random.seat == 2].win,
        ("score", ""): seats.score,
        ("seat_score", "2"): second.score,
        ("bot_score", "random"): random.score,
        ("top_score", ""): seats.groupby("game").score.max(),
        ("tie", ""): seats.groupby("game").win.max() < 1,
        ("first_six", ""): games.first_six.dropna(),
        ("first_roll", "4"): seats.first_roll == "4",
        ("first_roll_win", "4"): seats[seats.first_roll == "4"].win,
        ("opened_with", "4"): seats[seats.seat == 1].first_roll == "4",
        ("end", "time"): games.finished,
    }
    for (metric, of), values in expected.items():
        row = estimate(results, metric, of)
        assert (row.estimate, row.n) == (pytest.approx(values.mean()), len(values)), metric
    shares = seats.groupby("seat").win.mean()
    assert estimate(results, "seat_gap").estimate == pytest.approx(shares.max() - shares.min())
    assert estimate(results, "score.median").estimate == np.quantile(
        seats.score, 0.5, method="inverted_cdf"
    )


def test_intervals_are_the_textbooks_with_the_deal_as_the_unit(dice):
    results = balance.run(
        dice, players=2, bots=["planner", "greedy"], games=1000, variants={"v": {"bonus.six": 3}}
    )
    per_deal = results.seats.groupby(["variant", "deal"], observed=True).score.mean()
    level, change = estimate(results, "score"), estimate(results, "score_change", variant="v")
    assert (level.low, level.high) == pytest.approx(
        stats.ttest_1samp(per_deal["baseline"], 0).confidence_interval()
    )
    paired = stats.ttest_rel(per_deal["v"], per_deal["baseline"]).confidence_interval()
    assert (change.low, change.high) == pytest.approx(paired)


def test_exact_odds_are_covered(dice):
    results = balance.run(dice, players=2, games=200_000, rules={"head_start": [1, 0]})
    exact = {
        ("seat_win", "1"): 23.5 / 36,
        ("seat_gap", ""): 11 / 36,
        ("tie", ""): 5 / 36,
        ("score", ""): 4,
    }
    for (metric, of), truth in exact.items():
        row = estimate(results, metric, of)
        assert row.low < truth < row.high < row.low + 0.011


def test_a_rule_without_effect_is_played_and_changes_exactly_nothing(dice):
    results = balance.run(
        dice, players=3, bots=["random", "planner"], games=5000, variants={"v": {"cap": 70}}
    )
    assert len(results.manifest.matchups) == 2
    changes = results.summary[results.summary.metric.str.endswith("_change")]
    assert {"seat_gap_change", "opened_with_change", "bot_win_change"} <= set(changes.metric)
    assert (changes[["estimate", "low", "high"]] == 0).all(axis=None)
    assert "The variant “v” has other rules, but every change is exactly zero." in results.findings


def test_every_mean_and_share_has_a_change(dice):
    summary = balance.run(dice, games=200, sweep={"length": [2]}).summary
    metrics = set(summary[summary.variant == "length=2"].metric)
    levels = {metric for metric in metrics if not metric.endswith("_change") and "." not in metric}
    assert {f"{metric}_change" for metric in levels} <= metrics
    assert not summary[summary.variant == "baseline"].metric.str.endswith("_change").any()


def test_metrics_in_batches_have_the_figures_of_each_one_alone():
    sweep = {"sale_price": [2, 4]}
    store = balance.run("taschkent", bots=["planner", "greedy"], games=90, sweep=sweep).store
    new, old = (measure_matchup(store, matchup).ratios for matchup in (1, 0))
    levels, changes = level_estimates(new), change_estimates(new, old, tallies=new.keys())
    assert len(new) > 50
    for metric, ratios in new.items():
        alone = estimates_of(ratios, len(ratios.of))
        np.testing.assert_allclose(as_array(levels[metric]), as_array(alone), atol=1e-9)
        if metric in old:
            alone = changes_of(ratios, old[metric], len(ratios.of))
            found = changes[f"{metric}_change"]
            np.testing.assert_allclose(as_array(found), as_array(alone), atol=1e-9)
            assert moved(found) == {of for of in alone if alone[of].has_moved}
