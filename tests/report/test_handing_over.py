"""Workbooks, one document on several runs, and the report of a released folder."""

import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import balance
from tests.helpers import ROOT


def test_a_workbook_holds_the_answer_and_the_tables_with_text_as_text(dice, cli):
    results = balance.run(
        dice, games=200, title="=1+1", variants={"=2+2": {"length": 2}}, out="a", report=False
    )
    assert cli("report", "a", "--xlsx").exit_code == 0
    book = openpyxl.load_workbook("a/tables.xlsx")
    assert book.sheetnames[:5] == ["Options", "Answer", "Scorecard", "Findings", "Summary"]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {"=1+1", "=2+2", *results.document.answer} <= {cell.value for cell in cells}
    assert not any(cell.data_type == "f" for cell in cells)
    summary = pd.read_excel("a/tables.xlsx", "Summary")
    assert summary.estimate.tolist() == pytest.approx(
        results.summary.estimate.tolist(), nan_ok=True
    )
    with pytest.raises(balance.InputError, match="name a file"):
        balance.run(dice, games=10).to_excel()


def test_one_document_from_several_folders(dice, cli):
    runs = [
        balance.run(
            dice, games=500, title=name, rules={"head_start": [start, 0]}, out=name, report=False
        )
        for name, start in (("Even", 0), ("Ahead", 3))
    ]
    assert cli("report", "Even", "Ahead", "--xlsx", "--out", "both").exit_code == 0
    text = Path("both/report.md").read_text("utf-8")
    assert all(run.document.answer[0] in text.partition("Scorecard")[0] for run in runs)
    figures = {file.name: file.read_bytes() for file in Path("both/figures").iterdir()}
    assert figures["1-seats.png"] != figures["2-seats.png"]
    assert set(pd.read_excel("both/tables.xlsx", "Summary").study) == {"1. Even", "2. Ahead"}
    assert "holds a run" in cli("report", "Even", "Ahead", "--out", "Even").stderr


def test_a_released_folder_gets_an_answer_without_other_skills(tmp_path):
    results = balance.load(shutil.copytree(ROOT / "tests/runs/format-1", tmp_path / "old"))
    assert "tested only with regular players" in results.answer
    assert "Fair seats" in set(results.scorecard.topic)
    assert results.scorecard.set_index("topic").grade["Suspense"] == "not tested"
    assert results.panel.empty
    assert len(results.estimate("win", by="seat")) == 2 * len(results.manifest.cells)
    assert results.to_excel().exists()


def test_compare_names_the_changed_row_of_a_data_file(cli):
    def run(length):
        Path("map.csv").write_text(f"from,to,length\nA,B,2\nB,C,{length}\nC,A,4\n")
        rules = {"routes": "map.csv", "trains": 6}
        return balance.run("ticket-to-ride", players=2, games=20, rules=rules)

    assert "the row “B, C, 3” became “B, C, 1”" in " ".join(
        balance.compare(run(3), run(1)).differences.difference
    )
