"""Findings and tables as data."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.games import game_names
from balance.report.csv_files import csv_bytes
from tests.helpers import estimate, python

INTERVAL = re.compile(r"\([−+\d.,]+(?:–| to )[−+\d.,]+\)")


@pytest.mark.parametrize(
    "words",
    [
        *(("run", name) for name in game_names()),
        ("run", "oregon", "--robust", "--sweep", "group_points=0,10"),
        ("run", "oregon", "--players", "2,3", "--bots", "planner,greedy"),
        ("tournament", "oregon", "--players", 2),
        ("ablate", "oregon"),
        ("luck", "oregon", "--budgets", "none"),
        ("drama", "oregon"),
        ("tune", "oregon", "--bot", "planner", "--trials", 3),
    ],
)
def test_every_figure_in_a_finding_is_one_of_its_facts(cli, words):
    assert cli(*words, "--games", 100, "--out", "o", "--no-report").exit_code == 0
    results, stored = balance.load("o"), json.loads(Path("o/findings.json").read_bytes())
    assert [finding["text"] for finding in stored["findings"]] == results.findings
    for finding in results.document.ranked:
        known = {interval for fact in finding.facts for interval in INTERVAL.findall(str(fact))}
        assert set(INTERVAL.findall(finding.text)) <= known, finding.text
        assert all(fact.metric and fact.variant for fact in finding.facts), finding.text


def test_the_file_agrees_with_the_summary(cli, dice):
    results = balance.run(dice, games=2000, players=2, out="o", report=False)
    stored = json.loads(Path("o/findings.json").read_bytes())
    gap = estimate(results, "seat_gap")
    (finding,) = (found for found in stored["findings"] if found["metric"] == "seat_gap")
    assert [finding[key] for key in ("estimate", "low", "high", "n")] == list(gap[-4:])
    assert (finding["variant"], finding["players"]) == ("baseline", 2)
    assert finding["verdict"] == results.verdicts.verdict[0]
    assert list(results.findings_table.text) == results.findings
    assert results.findings_table.importance.is_monotonic_decreasing
    (seats,) = (section for section in stored["sections"] if section["title"] == "Seats")
    players, entry, _, finished, _ = seats["tables"][0]["rows"][0]
    assert (players, entry["estimate"], finished) == (2, gap.estimate, 2000)


def test_loading_and_reporting_import_no_numba(cli):
    cli("run", "zug-nach-westen", "--games", 20, "--out", "o", "--no-report")
    code = "import balance, sys; r = balance.load('o'); r.games, r.report(); print(*sys.modules)"
    assert "numba" not in python("-c", code, cwd=Path.cwd()).stdout.split()


def test_a_csv_file_reads_back_with_the_same_values_and_types():
    table = pd.DataFrame(
        {
            "name": ["a, b", 'say "hi"', "line\nbreak"],
            "whole": [0.0, -2.0, 3.0],
            "other": [1e-7, float("nan"), float("inf")],
            "count": [1, 2, 3],
            "flag": [True, False, True],
        }
    )
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(csv_bytes(table))), table)
