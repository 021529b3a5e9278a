"""Totals that take each part as it is finished."""

from collections import Counter

import pandas as pd
import pytest

import balance
from balance.analysis import running_totals
from balance.runs.progress import Progress
from balance.runs.store import Folder
from tests.helpers import assert_same


class Watcher(Progress):
    def watch(self, summary_so_far):
        self.look, self.seen = summary_so_far, [summary_so_far()]

    def advance(self, games):
        self.seen.append(self.look())


def test_a_running_study_has_current_estimates(dice):
    watcher = Watcher()
    results = balance.run(dice, games=60_000, chunk_size=200, jobs=2, progress=watcher)
    games = [rows[rows.metric == "rounds"].n.sum() for rows in watcher.seen]
    assert games == sorted(games)
    assert any(0 < count < 60_000 for count in games)
    pd.testing.assert_frame_equal(watcher.seen[-1], results.summary)


def test_a_report_sums_no_part_again_that_this_run_played(dice, tmp_path, monkeypatch):
    balance.run(dice, games=1000, chunk_size=500, out=tmp_path, report=False)
    read, usual = [], Folder.content
    monkeypatch.setattr(
        Folder, "content", lambda store, file: read.append(file) or usual(store, file)
    )
    results = balance.run(dice, games=3000, chunk_size=500, out=tmp_path)
    # The tables of the two earlier parts, and the games of the four new ones, to find the longest
    assert Counter(file.split("/")[1] for file in set(read)) == {
        "games": 6,
        "seats": 2,
        "tallies": 2,
    }
    assert_same(results, balance.load(tmp_path))


@pytest.mark.parametrize("kept", [0, 1])
def test_matchups_beyond_the_limit_are_read_again(dice, monkeypatch, kept):
    expected = balance.run(dice, games=500, players=[2, 3]).summary
    monkeypatch.setattr(running_totals, "MOST_MATCHUPS_KEPT", kept)
    pd.testing.assert_frame_equal(balance.run(dice, games=500, players=[2, 3]).summary, expected)
