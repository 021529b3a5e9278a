"""How often a report suggests a change for nothing, and how often its remedy holds.

`make calibrate` runs these with many more seeds, for the rates that docs/methods.md gives.
"""

import pytest
from scipy.stats import binom

import balance
from tests.stall import cards

MOST_FALSE, FEWEST_MENDED = 0.065, 0.9


@pytest.mark.parametrize(
    "study",
    [
        {"rules": {"head_start": [1, 0]}},
        {"targets": {"score": {"min": 3.5}, "tie": {"max": 1 / 6}}},
    ],
    ids=["unfair seats", "targets at their limits"],
)
def test_a_variant_that_changes_only_the_luck_is_not_suggested(dice, count, study):
    def is_suggested(seed):
        sweep = {"wasted_rolls": [1, 2, 3, 4, 5]}
        return balance.run(
            dice, players=2, games=400, seed=seed, sweep=sweep, **study
        ).decision.suggested

    found, runs = count(is_suggested)
    assert found <= binom.ppf(0.95, runs, MOST_FALSE)


@pytest.mark.panel
def test_a_fair_game_gets_no_remedy(dice, count):
    def is_changed(seed):
        return balance.run(
            dice, players=3, games=400, seed=seed, rules={"length": 6}
        ).decision.suggested

    found, runs = count(is_changed)
    assert found <= binom.ppf(0.95, runs, MOST_FALSE)


@pytest.mark.panel
def test_a_planted_seat_is_mended(dice, count):
    """The seats are exactly fair only if all start with as many points."""

    def is_mended(seed):
        rules = {"head_start": [0, 3, 1], "length": 8}
        changes = balance.run(
            dice, players=3, games=4000, seed=seed, rules=rules, panel=False
        ).decision.changes
        return changes and len(set(changes["head_start"][1])) == 1

    found, runs = count(is_mended, 1 / 3)
    assert found >= binom.ppf(0.05, runs, FEWEST_MENDED)


@pytest.mark.panel
def test_a_planted_card_is_mended(stall, count):
    """A card is exactly as good as the others only if it costs what it is worth."""

    def is_mended(seed):
        rules = {"cards": cards(("A", 3, 3), ("B", 4, 4), ("C", 5, 5), ("D", 6, 6), ("X", 6, 2))}
        decision = balance.run(stall, games=4000, seed=seed, rules=rules, panel=False).decision
        return decision.changes == {"cards.X.cost": (2, 6)}

    found, runs = count(is_mended, 1 / 3)
    assert found >= binom.ppf(0.05, runs, FEWEST_MENDED)


@pytest.mark.panel
def test_a_planted_role_is_mended(count):
    """No whole numbers make the heroes equal, so a remedy must halve the gap on new deals."""
    weak = {"heroes.Monk.health": 12}

    def gap(seed, rules):
        results = balance.run("duel", games=4000, seed=seed, rules=rules, panel=False, remedy=False)
        return results.options.query("goal == 'role_gap' and skill == 'regular'").estimate.iloc[0]

    def is_mended(seed):
        changes = balance.run(
            "duel", games=4000, seed=seed, rules=weak, panel=False
        ).decision.changes
        mended = weak | {name: new for name, (_, new) in changes.items()}
        return gap(seed + 1000, mended) < planted / 2

    planted = gap(0, weak)
    found, runs = count(is_mended, 1 / 6)
    assert found >= binom.ppf(0.05, runs, FEWEST_MENDED)
