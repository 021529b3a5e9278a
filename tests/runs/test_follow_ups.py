"""Experiments go through the one executor, so they show progress and go on after a kill."""

import pandas as pd
import pytest

import balance
from balance.runs.progress import Progress
from tests.stall import cards

STUDY = {"games": 4000, "rules": {"cards": cards(("A", 3, 3), ("B", 4, 4), ("C", 5, 2))}}


class Watching(Progress):
    """Notes each stretch of games, and may be interrupted at the end of one."""

    def __init__(self, stretches=None):
        self.started, self.stretches = [], stretches

    def start(self, games, stored, workers):
        self.started.append((games, stored))

    def stop(self):
        if len(self.started) == self.stretches:
            raise KeyboardInterrupt


def interrupted(stall, folder):
    with pytest.raises(KeyboardInterrupt):
        balance.run(stall, **STUDY, out=folder, progress=Watching(stretches=2))
    return sorted((folder / "checkpoints").iterdir())


def test_interrupted_experiments_go_on_and_end_as_undisturbed_ones(stall, tmp_path):
    whole, again = Watching(), Watching()
    undisturbed = balance.run(stall, **STUDY, progress=whole)
    lost, damaged, *_ = interrupted(stall, tmp_path)
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-30])
    resumed = balance.run(stall, **STUDY, out=tmp_path, progress=again)
    (planned, _), (played, kept) = whole.started[1], again.started[1]
    assert (played + kept, 0 < played < planned / 2) == (planned, True)
    pd.testing.assert_frame_equal(resumed.components, undisturbed.components)
    assert not (tmp_path / "checkpoints").exists()


def test_checkpoints_serve_only_the_games_that_made_them(stall, tmp_path):
    interrupted(stall, tmp_path / "one")
    other = STUDY | {"rules": STUDY["rules"] | {"combo": 2}}
    balance.run(stall, **other, out=tmp_path / "other", report=False)
    (tmp_path / "one/checkpoints").rename(tmp_path / "other/checkpoints")
    resumed = balance.run(stall, **other, out=tmp_path / "other")
    pd.testing.assert_frame_equal(resumed.components, balance.run(stall, **other).components)
