"""`decided` against a toy in which it can be worked out."""

from itertools import product

import numpy as np
import pytest

import balance
from tests.helpers import estimate


def exactly_decided(rolls_made, head_start):
    """Two seats roll twice each, in turn. The win's variance that some rolls explain."""
    rolls = np.array(list(product(range(1, 7), repeat=4)))
    wins = (1 + np.sign(head_start + rolls @ [1, -1, 1, -1])) / 2
    return wins.reshape(6**rolls_made, -1).mean(axis=1).var() / wins.var()


@pytest.mark.parametrize("head_start", [0, 3])
def test_it_has_the_exact_answer(dice, head_start):
    rules = {"length": 2, "head_start": [head_start, 0]}
    results = balance.run(dice, players=2, games=40_000, rules=rules, focus=["decided"])
    for stage in range(0, 100, 10):
        found = estimate(results, "decided", f"{stage}%")
        assert found.estimate == pytest.approx(
            exactly_decided(4 * stage // 100, head_start), abs=0.025
        )
        assert found.high - found.low < 0.06


def test_it_stands_beside_the_released_metrics(dice):
    table = balance.drama(dice, players=2, games=1000, rules={"length": 5})
    assert {"decided", "leader_win", "lead_changes", "comeback", "margin"} <= set(table.metric)


def test_a_few_mistakes_hardly_move_what_the_position_settles(tmp_path):
    """The share that two plays of one deal have in common falls by over half."""

    def settled(noise):
        study = {"games": 6000, "players": 2, "budgets": [], "report": False}
        balance.luck(
            "oregon", bot={"planner": {"noise": noise}}, out=tmp_path / str(noise), **study
        )
        first = balance.load(tmp_path / str(noise)).document.ranked[0]
        assert first.question == "luck"
        return [fact.estimate for fact in first.facts if fact.metric == "decided"]

    assert settled(0.02) == pytest.approx(settled(0), abs=0.1)
