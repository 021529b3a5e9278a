"""The table that `price` writes back, in each form that can be read. No game is played."""

import io
import json
import zipfile
from pathlib import Path

import odfdo
import pytest

from balance.engine import read_components
from balance.games.templates.draft.parts import Cards, Draft
from balance.questions.pricing.files import priced_table
from balance.tables import DataFile
from tests.study.books import edited, ods, xls, xlsx

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [("Name", "Qty", "Cost"), ("Well", 20, 1), ("Inn", 30, 1)]
NEW = {"Inn": 4, "Well": 1}


def priced(name, content, column="cost", values=NEW):
    file = DataFile(name, content, name.partition("#")[2])
    return priced_table(Draft(cards=file), "cards", column, values, Path("priced"))


def costs_in(table):
    ((name, content),) = table.files.items()
    rows = read_components(Cards, DataFile(name, content)).rows
    return {name: row["cost"] for name, row in rows.items()}


@pytest.mark.parametrize("merged", [None, (2, 3, 3)])
@pytest.mark.parametrize(
    ("write", "name", "new"),
    [(xlsx, "c.xlsx", "c.xlsx"), (ods, "c.ods", "c.ods"), (xls, "c.xls", "c.xlsx")],
)
def test_a_workbook_gets_its_new_values(write, name, new, merged):
    table = priced(f"{name}#Cards", write(ROWS, merged))
    assert costs_in(table) == NEW
    assert table.settings == {"cards": str(Path("priced", f"{new}#Cards"))}
    loss = "An .xls file cannot be written, so c.xlsx has only the values of 'Cards'."
    assert table.remarks == [loss] * (write is xls)


def test_an_xlsm_keeps_its_macros_and_says_what_it_loses():
    macro_type = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
    sparklines = (
        b'<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"><sparklineGroups/></ext>'
        b"</extLst></worksheet>"
    )
    book = edited(
        xlsx(ROWS),
        (rb"application/[\w.-]+\.sheet\.main\+xml", macro_type),
        (b"</worksheet>", sparklines),
        added={"xl/vbaProject.bin": b"macros"},
    )
    table = priced("c.xlsm", book)
    with zipfile.ZipFile(io.BytesIO(table.files["c.xlsm"])) as archive:
        assert archive.read("xl/vbaProject.bin") == b"macros"
        assert macro_type in archive.read("[Content_Types].xml")
    assert (costs_in(table), table.remarks) == (NEW, ["The new c.xlsm leaves out sparklines."])


def test_every_copys_row_changes():
    table = priced("c.csv", b"name,cost\nInn,1\nWell,1\nInn,1\n")
    assert table.files == {"c.csv": b"name,cost\nInn,4\nWell,1\nInn,4\n"}


def test_keyed_json_keeps_its_keys():
    def cards(cost):
        return {"7": {"name": "Well", "Cost": 1}, "9": {"name": "Inn", "Cost": cost}}

    assert json.loads(priced("c.json", json.dumps(cards(1)).encode()).files["c.json"]) == cards(4)


def test_the_study_sets_what_the_file_cannot_hold():
    spread = priced("c.csv", b"name,qty\nInn,1\nWell,1\nInn,1\n", "copies")
    assert (spread.files, spread.settings) == ({}, {"cards.Inn.copies": 4})
    formula = odfdo.Cell(2, formula="of:=[.C3]*2")
    stale = priced("c.ods", ods([(*ROWS[0], "VP"), ROWS[1], (*ROWS[2], formula)]))
    assert stale.settings == {"cards.Inn.cost": 4}
    assert "a spreadsheet must bring up to date" in stale.remarks[0]


def test_a_file_that_cannot_be_rewritten_leaves_the_values_to_the_study():
    table = priced("c.ods", edited(ods(ROWS), (rb"(?s)<office:meta>.*</office:meta>", b"")))
    assert (table.files, table.settings) == ({}, {"cards.Inn.cost": 4})
    assert table.remarks[0].startswith("c.ods could not be rewritten")


def test_a_number_keeps_its_unit():
    table = priced("c.csv", b"name,qty\nInn,30x\nWell,1x\n", "copies")
    assert table.files == {"c.csv": b"name,qty\nInn,4x\nWell,1x\n"}
