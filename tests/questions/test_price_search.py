"""The search for prices, on made-up response curves whose roots are known. No game is played."""

from dataclasses import replace
from statistics import median

import numpy as np
import pytest

from balance.experiments.pricing.column import PricedColumn
from balance.experiments.pricing.remedy import priceable_column
from balance.experiments.pricing.searching import Search
from balance.questions.pricing.progress import SearchProgress
from balance.runs.describing import describe_study
from balance.runs.progress import Progress
from balance.study import load_study

SOUND = {f"Card {n}": n % 8 for n in range(10)}


def column_of(old) -> PricedColumn:
    """The costs of `draft`, which run from 0 to 50, with other rows."""
    study = load_study("draft", {})
    column = priceable_column(study, describe_study(study), "cards")
    return replace(column, old=old, judged=list(old))


def saturating(fair):
    """As in `draft`, an effect is flat far from the fair cost, and a dear card is never offered."""

    def effect(row, values):
        return None if values[row] > 26 else 0.3 * np.tanh((fair[row] - values[row]) / 4)

    return effect


def searched(old, effect, seed=0, is_legal=lambda values: True, **more):
    """A round's games are shared among its rows, so that few rows have small errors."""
    rng = np.random.default_rng(seed)

    def measure(wanted):
        if not is_legal(wanted.values):
            return wanted.model_copy(update={"illegal": "It is too dear."})
        error = 0.003 * len(wanted.rows) ** 0.5
        exact = {row: effect(row, wanted.values) for row in wanted.rows}
        seen = {row: rng.normal(e, error) for row, e in exact.items() if e is not None}
        effects = {row: (e - median(seen.values()), error) for row, e in seen.items()}
        unoffered = [row for row in exact if row not in seen]
        return wanted.model_copy(update={"effects": effects, "unoffered": unoffered})

    column = replace(column_of(old), **more)
    search = Search(column, measure, 36)
    return column.changes(search.run()), search


@pytest.mark.parametrize(
    ("old", "fair"), [(0, 7), (2, 19), (0, 24), (45, 3)], ids=["near", "flat", "far", "unoffered"]
)
def test_one_bad_row_gets_its_fair_cost_from_anywhere_in_the_range(old, fair):
    effect = saturating(SOUND | {"Mill": fair})
    found = [searched(SOUND | {"Mill": old}, effect, seed)[0] for seed in range(20)]
    assert found.count({"Mill": fair}) >= 19


@pytest.mark.parametrize("distortion", [0.4, 0.8])
def test_a_row_that_only_a_worse_one_distorts_keeps_its_cost(distortion):
    own = saturating(SOUND | {"Mill": 12})

    def effect(row, values):
        pull = distortion * (own("Mill", values) or 0) if row == "Card 3" else 0
        return None if own(row, values) is None else own(row, values) - pull

    assert searched(SOUND | {"Mill": 2}, effect)[0] == {"Mill": 12}


def test_a_step_that_makes_a_strong_row_as_weak_is_not_taken():
    def effect(row, values):
        return 0.08 - 0.14 * values[row] if row == "Mill" else 0

    assert searched(SOUND | {"Mill": 0}, effect)[0] == {}


def test_a_cost_that_helps_its_row_is_searched_the_other_way():
    def effect(row, values):
        return 0.3 * np.tanh((values[row] - 9) / 4) if row == "Mill" else 0

    assert searched(SOUND | {"Mill": 25}, effect)[0] == {"Mill": 9}


def test_it_goes_as_far_as_the_rules_allow():
    effect = saturating(SOUND | {"Mill": 12})
    found, _ = searched(SOUND | {"Mill": 0}, effect, is_legal=lambda values: values["Mill"] <= 11)
    assert found == {"Mill": 11}


def test_a_table_with_most_rows_off_is_evened_out():
    fair = {f"Ticket {n}": 12 for n in range(30)}
    old = {row: 4 + 2 * (n % 9) for n, row in enumerate(fair)}

    def effect(row, values):
        return 0.015 * (fair[row] - values[row])

    found, _ = searched(old, effect, is_dealt=True)
    left = [effect(row, old | found) for row in old]
    assert max(left) - min(left) <= 0.12
    assert not [row for row in found if old[row] == fair[row]]


def test_among_300_rows_the_games_go_to_those_in_doubt():
    fair = {f"Card {n}": 3 + n % 8 for n in range(300)}
    found, search = searched(fair | {"Card 7": 0, "Card 200": 5}, saturating(fair))
    assert found == {"Card 7": 10, "Card 200": 3}
    sizes = [len(played.rows) for played in search.rounds]
    assert sizes[0] == 300
    assert max(sizes[4:]) < 45
    assert {*found} < {*search.rows_to_confirm}
    assert len(search.rows_to_confirm) < 60


def test_a_large_table_gets_a_forecast_and_shows_its_games(monkeypatch):
    said, clock = [], iter(range(1000))
    monkeypatch.setattr("balance.system.pace.time.monotonic", lambda: next(clock))

    class Heard(Progress):
        notice = advance = staticmethod(said.append)

    column = column_of({f"Card {n}": 1 for n in range(300)})
    progress = SearchProgress(Heard(), column, first=3000, usual=1000, most_rounds=10)
    progress.start(3000, 0, 1)
    for games in range(100, 500, 100):
        progress.advance(games)
    assert said == [
        "Searching in up to 10 rounds of about 1,000 games. "
        "The first tries every row, and has 3,000.",
        *range(100, 500, 100),
        "Expect about 10 s for a round, and up to 2 min for the search.",
    ]
