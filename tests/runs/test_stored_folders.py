"""Result folders of each release. Never regenerate one: they stand for those that users keep."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import balance

HERE = Path(__file__).parent
KEYS, FIGURES = ["variant", "players", "metric", "of"], ["estimate", "low", "high", "n"]


@pytest.mark.parametrize(
    ("name", "games", "tables", "in_report"),
    [
        ("format-1", 120, [], "Map audit"),
        ("format-1-later/sweep", 960, ["panel", "playtests", "verdicts"], "fresh deals"),
        ("format-1-later/tune", 2400, ["trials", "verdicts"], "clash"),
        ("format-1-later/price", 400, ["prices"], "cost"),
        ("format-1-later/learn", 200, ["learning_curve", "habits"], "learning-curve"),
        ("format-1-later/ablate", 240, ["components", "without"], "without"),
        ("format-1-later/drama", 120, ["drama"], "decided"),
        ("format-1-later/europe", 40, ["components"], "Tunnels"),
    ],
)
def test_it_opens_whole(tmp_path, name, games, tables, in_report):
    results = balance.load(shutil.copytree(HERE / name, tmp_path / "old"))
    assert (results.complete, results.store.damaged, len(results.games)) == (True, [], games)
    assert len(results.seats) == 2 * games
    missing = dict.fromkeys(FIGURES, "")
    then = pd.read_csv(
        HERE / name / "summary.csv", dtype={"of": str}, keep_default_na=False, na_values=missing
    )
    now = then[KEYS].merge(results.summary, on=KEYS)
    pd.testing.assert_frame_equal(now[FIGURES], then[FIGURES], check_dtype=False)
    assert [table for table in tables if getattr(results, table).empty] == []
    assert in_report in results.report().with_suffix(".md").read_text("utf-8")
    assert balance.compare(results, results).changes.change.abs().max() == 0
