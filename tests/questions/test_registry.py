"""A question is one file."""

import json
import shutil

from tests.helpers import ROOT, python

TOY = """
import pandas as pd

from balance.questions import Question
from balance.sections import LEAD, Finding, ReportTable, Section


def cells(study, players):
    from balance.study.designs import Added

    bot = study.game.player("random")
    yield Added("aimless", [[bot] * players], "aimless", (bot,))


def lengths(view):
    return [added[0].get("rounds") for _, added in view.with_added("aimless")]


def table(store, view):
    return pd.DataFrame([{"players": f.players, "rounds": f.estimate} for f in lengths(view)])


def sections(store, view):
    for rounds in lengths(view):
        brief = f"aimless play takes {rounds.plain} rounds"
        finding = Finding(f"Aimless play takes {rounds} rounds.", LEAD, [rounds], brief=brief)
        yield Section("Dawdling", [ReportTable(["Rounds"], [[rounds]])], [finding])


QUESTION = Question(
    name="dawdling",
    verb="dawdle",
    title="How long can {} drag on?",
    help="Time aimless play.",
    has_headlines=True,
    cells=cells,
    tables={"dawdling": table},
    sections=sections,
)
"""


def test_a_question_in_one_file_gets_its_command_its_table_and_its_section(tmp_path):
    shutil.copytree(ROOT / "balance", tmp_path / "balance")
    (tmp_path / "balance/questions/dawdling.py").write_text(TOY)

    def run(*words):
        return python(*words, cwd=tmp_path, PYTHONPATH=str(tmp_path), PYTHONUTF8="1").stdout

    assert "Time aimless play." in run("-m", "balance", "--help")
    shown = run("-m", "balance", "dawdle", "oregon", "--games", 40, "--no-panel")
    assert "How long can Oregon drag on?\nAimless play takes" in shown
    folder = tmp_path / "reports/oregon-dawdle"
    assert "## Dawdling" in (folder / "report.md").read_text("utf-8")
    first = json.loads((folder / "findings.json").read_bytes())["findings"][0]
    assert (first["question"], first["metric"], first["n"]) == ("dawdling", "rounds", 40)
    code = (
        "import balance; frame = balance.dawdle('oregon', games=40); "
        "assert frame.equals(balance.load('reports/oregon-dawdle').dawdling); "
        "print(frame.rounds[0])"
    )
    assert float(run("-c", code)) == first["estimate"]
