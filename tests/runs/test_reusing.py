"""A run that takes over the games of an earlier one."""

import pytest

from balance.api.pipeline import run_study, study_for
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from tests.helpers import assert_same

KEYS = {"players": 2, "games": 300, "variants": {"long": {"length": 3}}}


class Counting(Progress):
    def start(self, games, stored, workers):
        self.games = games


@pytest.mark.parametrize(
    ("changes", "played"),
    [
        ({"variants": {"longer": {"length": 4}, "long": {"length": 3}}}, 300),
        ({"rules": {"length": 3}, "variants": {}}, 0),
        ({"games": 400}, 200),
        ({"games": 200}, 0),
        ({"seed": 2}, 600),
        ({"bot": {"planner": {"noise": 0.5}}}, 600),
    ],
)
def test_it_plays_only_what_is_new_and_gives_the_same_tables(dice, changes, played):
    plain = {"report": False, "chunk_size": 100}
    earlier = run_study(study_for("run", dice, KEYS), RunOptions(**plain))
    study, progress = study_for("run", dice, KEYS | changes), Counting()
    results = run_study(study, RunOptions(**plain, earlier=earlier.store, progress=progress))
    assert progress.games == played
    assert_same(results, run_study(study, RunOptions(**plain)))
