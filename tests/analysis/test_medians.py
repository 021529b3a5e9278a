"""Effects against their median, by simulation."""

import numpy as np
import pytest

from balance.analysis.medians import with_doubt_of_the_median
from balance.views import Estimate

RUNS = 400


def measured(estimate, error, among):
    reach = 1.96 * error
    return Estimate(estimate, estimate - reach, estimate + reach, n=100).among(among)


def share_flagged(truths, errors, widen=with_doubt_of_the_median):
    chance, flagged = np.random.default_rng(1), 0
    for estimates in chance.normal(truths, errors, (RUNS, len(truths))):
        effects = [measured(*pair, len(truths)) for pair in zip(estimates, errors, strict=True)]
        typical = np.median(estimates)
        flagged += any(e.is_above(typical) or e.is_below(typical) for e in widen(effects))
    return flagged / RUNS


@pytest.mark.parametrize(
    "errors", [[1, 1], [1, 1, 1], [1] * 5, [1] * 30, [1, 8, 8], [1, 8, 8, 8], [1, 1, *[8] * 8]]
)
def test_equal_effects_seldom_stand_out(errors):
    assert share_flagged([0] * len(errors), errors) <= 0.065


def test_without_the_doubt_a_well_measured_one_often_would():
    assert share_flagged([0] * 4, [1, 8, 8, 8], widen=list) > 0.3


@pytest.mark.parametrize("count", [4, 30])
def test_one_that_is_six_errors_away_is_found(count):
    assert share_flagged([6, *[0] * (count - 1)], [1] * count) > 0.95


def test_exact_effects_stay_exact():
    effects = [measured(estimate, 0, 3) for estimate in (0, 0.25, 0.5)]
    assert with_doubt_of_the_median(effects) == effects
