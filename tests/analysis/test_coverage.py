"""The statistics, by simulation against known answers."""

import numpy as np
import pytest

from balance.analysis.estimates import estimates_of
from balance.analysis.totals import GROUPS
from balance.analysis.verdicts import SEAT_TOLERANCE, outcome_of
from balance.engine.playing.loop import TALLY_GROUPS
from balance.experiments.precision import games_needed
from balance.stats import intervals
from balance.stats.intervals import Ratios

RUNS = 2000


@pytest.fixture
def random():
    return np.random.default_rng(2026)


def runs_of(amounts, counts=1, share=True, groups=GROUPS):
    """Each column of per-deal totals as a run of its own."""
    deals, runs = amounts.shape
    counts = np.broadcast_to(counts, amounts.shape)

    def grouped(values):
        padded = np.zeros((-(-deals // groups) * groups, runs))
        padded[:deals] = values
        return padded.reshape(-1, groups, runs).sum(axis=0)

    return Ratios(
        [str(run) for run in range(runs)], grouped(amounts), grouped(counts), deals, share
    )


def coverage(bounds, truth):
    return np.mean((bounds[-2] <= truth) & (truth <= bounds[-1]))


def assert_covers(bounds, truth):
    assert 0.93 <= coverage(bounds, truth) <= 0.97


@pytest.mark.parametrize("groups", [GROUPS, TALLY_GROUPS])
@pytest.mark.parametrize("share", [0.1, 0.25, 0.5])
def test_shares(random, share, groups):
    assert_covers(
        intervals.interval(runs_of(random.random((1000, RUNS)) < share, groups=groups)), share
    )


def test_shares_with_ties(random):
    wins = random.choice([0, 0.5, 1], (1000, RUNS), p=[0.4, 0.4, 0.2])
    assert_covers(intervals.interval(runs_of(wins)), 0.4)


def test_shares_with_shared_deals_and_capped_games(random):
    """Four games to a deal, which all but decides them. Counting games would cover only 75%."""
    chance = random.choice([0.02, 0.98], (250, RUNS))
    finished = random.binomial(4, 0.9, chance.shape)
    assert_covers(intervals.interval(runs_of(random.binomial(finished, chance), finished)), 0.5)


@pytest.mark.parametrize("games_a_deal", [1, 4])
def test_skewed_means(random, games_a_deal):
    shape = 1000 // games_a_deal, RUNS
    totals = games_a_deal * random.exponential(10, shape) + random.normal(0, 3, shape)
    assert_covers(intervals.interval(runs_of(totals, games_a_deal, share=False)), 10)


@pytest.mark.parametrize("games_a_deal", [1, 4])
def test_paired_changes_of_shares_and_means(random, games_a_deal):
    luck = random.random((1000 // games_a_deal, RUNS))

    def wins(edge):  # with ties, and mostly decided by the deal
        draw = np.where(
            random.random((games_a_deal, *luck.shape)) < 0.8, luck, random.random(luck.shape)
        )
        return runs_of((((draw < edge) * 1.0 + (draw < edge + 0.1)) / 2).sum(axis=0), games_a_deal)

    def scores(gain):
        totals = games_a_deal * (50 * luck + gain) + random.normal(0, 2, luck.shape)
        return runs_of(totals, games_a_deal, share=False)

    assert_covers(intervals.change(wins(0.35), wins(0.3)), 0.05)
    assert_covers(intervals.change(scores(1), scores(0)), 1)


@pytest.mark.parametrize("share", [0, 0.002, 0.998, 1])
def test_shares_near_the_ends(random, share):
    low, high = intervals.interval(runs_of(random.random((1000, RUNS)) < share))
    assert coverage((low, high), share) >= 0.93
    assert low.min() >= 0
    assert high.max() <= 1
    assert (high - low).min() > 0.003


def test_quantiles(random):
    values, hits = np.arange(400), []
    for _ in range(400):
        counts = random.multinomial(16, np.full(400, 1 / 400), TALLY_GROUPS)
        _, low, high = intervals.quantile(values, counts, 1024, 0.9)
        hits.append(low <= 359 and high >= 359)
    assert 0.93 <= np.mean(hits) <= 0.985


def seat_wins(random, shares, games):
    sizes = (games // GROUPS + (np.arange(GROUPS) < games % GROUPS))[:games]
    wins = random.multinomial(sizes, shares)
    return Ratios(list("1234"), wins, np.broadcast_to(sizes[:, None], wins.shape), games, True)


def called_unfair(random, shares, games):
    gaps = (intervals.gap(seat_wins(random, shares, games)) for _ in range(RUNS))
    return np.mean([outcome_of(low, high, SEAT_TOLERANCE) == "missed" for _, low, high in gaps])


@pytest.mark.parametrize("games", [100, 10_000, 1_000_000])
@pytest.mark.parametrize("shares", [[0.25] * 4, [0.27, 0.27, 0.23, 0.23], [0.28, 0.24, 0.24, 0.24]])
def test_a_game_within_the_tolerance_is_rarely_called_unfair(random, shares, games):
    assert called_unfair(random, shares, games) <= 0.065


def test_twice_the_tolerance_is_found(random):
    assert called_unfair(random, [0.29, 0.25, 0.25, 0.21], 10_000) >= 0.95


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([0.25] * 4, [0.25] * 4),
        ([0.31, 0.25, 0.24, 0.2], [0.25] * 4),
        ([0.3, 0.25, 0.25, 0.2], [0.18, 0.25, 0.25, 0.32]),
    ],
)
def test_changes_of_the_seat_gap(random, old, new):
    found = [
        intervals.gap_change(*(seat_wins(random, s, 1000) for s in (new, old))) for _ in range(300)
    ]
    assert coverage(np.array(found).T, np.ptp(new) - np.ptp(old)) >= 0.93


@pytest.mark.parametrize("held", [0.05, 0.5])
def test_fifty_identical_components_rarely_raise_a_flag_and_an_outlier_does(random, held):
    def flags(shares):
        occasions = random.binomial(64, held, (TALLY_GROUPS, 50))
        wins = Ratios(
            list(map(str, range(50))), random.binomial(occasions, shares), occasions, 4096, True
        )
        found = estimates_of(wins, 50)
        return {of for of, win in found.items() if win.is_above(0.25) or win.is_below(0.25)}

    assert np.mean([bool(flags(0.25)) for _ in range(RUNS)]) <= 0.065
    assert (
        np.mean(["7" in flags(np.where(np.arange(50) == 7, 0.45, 0.25)) for _ in range(100)])
        >= 0.95
    )


class Pilot:
    games, capped = 1000, 0

    def __init__(self, wins):
        self.ratios = lambda: [("seat_win", wins)]


def test_stopping_at_a_precision_keeps_the_coverage(random):
    shares, hits, reaches = [0.4, 0.3, 0.2, 0.1], [], []
    for _ in range(RUNS):
        pilot = seat_wins(random, shares, 1000)
        rest = seat_wins(random, shares, games_needed(Pilot(pilot), 0.015) - 1000)
        amounts, counts = rest.amounts.copy(), rest.counts.copy()
        amounts[:1000] += pilot.amounts
        counts[:1000] += pilot.counts
        low, high = intervals.interval(Ratios(pilot.of, amounts, counts, 1000 + rest.deals, True))
        hits.append(low[0] <= 0.4 <= high[0])
        reaches.append((high - low).max() / 2)
    assert 0.93 <= np.mean(hits) <= 0.97
    assert np.mean(np.array(reaches) <= 0.015) >= 0.95
    assert np.mean(reaches) > 0.013
