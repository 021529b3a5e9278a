"""How often a report finds something where there is nothing.

`make calibrate` measures the rates that docs/methods.md gives.
"""

import pytest
from scipy.stats import binom

import balance
from balance.experiments import skills
from tests.stall import cards

MOST = 0.065


@pytest.fixture
def assert_rare(count):
    def check(alarm):
        alarms, runs = count(alarm)
        assert alarms <= binom.ppf(0.95, runs, MOST)

    return check


def test_equal_skills_claim_no_dependence(dice, assert_rare, monkeypatch):
    """The mean score lies at its limit for every skill."""
    monkeypatch.setattr(skills, "MISTAKES", 0)

    def depends(seed):
        study = {"players": 3, "games": 300, "targets": {"score": {"min": 3.5}}}
        results = balance.run(dice, seed=seed, **study, panel=True, report=False)
        others = results.options.query("goal == 'score' and skill in ('casual', 'mixed')")
        assert list(others.n > 0) == [True, True]
        return "missed" in set(others.verdict)

    assert_rare(depends)


@pytest.mark.parametrize("evenings", [10, 1000])
def test_simulated_playtests_are_not_called_different(dice, assert_rare, tmp_path, evenings):
    study = {"players": 2, "rules": {"length": 3}}

    def differ(seed):
        real = balance.run(dice, games=evenings, seed=10_000 + seed, report=False, **study)
        seats = real.seats.pivot(index="game", columns="seat")
        winner = seats.win[1].map({1: "1", 0: "2", 0.5: "tie"})
        sheet = real.games[["first_six", "margin"]].assign(winner=winner, score_1=seats.score[1])
        sheet.to_csv(tmp_path / "real.csv", index=False)
        results = balance.run(
            dice, games=2000, seed=seed, playtests=str(tmp_path / "real.csv"), report=False, **study
        )
        assert set(results.playtests.metric) >= {"margin", "winner", "score"}
        return any(results.playtests.difference)

    assert_rare(differ)


def test_thirty_equal_components_are_neither_flagged_nor_priced(stall, assert_rare):
    """The tolerance is next to none, so that only the allowance for their number protects them."""
    rules = {"cards": cards(*((f"C{n}", 2 + n % 7, 2 + n % 7) for n in range(30))), "length": 2}

    def flags_or_changes(seed):
        study = {"games": 600, "seed": seed, "component_tolerance": 0.001, "panel": False}
        results = balance.price(stall, column="cost", rules=rules, **study)
        assert results.components.effect.notna().sum() >= 30
        is_flagged = results.components.verdict.isin(["too strong", "too weak"]).any()
        return is_flagged or (results.prices.new != results.prices.old).any()

    assert_rare(flags_or_changes)
