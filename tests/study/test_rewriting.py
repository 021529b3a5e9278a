"""A table is written back with new numbers, and otherwise as it was."""

import io
import json

import openpyxl
import pytest

from balance.tables import Column, DataFile, read_table
from balance.tables.writing.numbers import rewritten

COLUMNS = [Column("name"), Column("cost", kind="real", required=False)]


def with_b_at(value, content, name="cards"):
    file = DataFile(name, content, name.partition("#")[2])
    table = read_table(file, COLUMNS, ["name", "cost"])
    numbers = {row.number: value for row in table if row["name"].startswith("B")}
    new = rewritten(file, table.reading, "cost", numbers).content
    before, after = (
        [
            row["cost"]
            for row in read_table(DataFile(name, c, file.sheet), COLUMNS, ["name", "cost"])
        ]
        for c in (content, new)
    )
    assert after == [before[0], value]
    return new


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("name,cost\nA,1\nB2,2\n", 10, "name,cost\nA,1\nB2,10\n"),
        ("A 1\rB   2", 3, "A 1\rB   3"),
        ('cost,name\n1,A\n\n"-2", "B, the ""big"""', 3, 'cost,name\n1,A\n\n"3", "B, the ""big"""'),
        (
            'name,note,cost\nA,"x\ny",1\nB,"a,\nb",2\n',
            4,
            'name,note,cost\nA,"x\ny",1\nB,"a,\nb",4\n',
        ),
        ("name;cost\nA;1,5\nB;2\n", 2.5, "name;cost\nA;1,5\nB;2,5\n"),
        ("name\tnote\tcost\nA\t\t1\nB\n", 7, "name\tnote\tcost\nA\t\t1\nB\t\t7\n"),
        ("name,cost,note\nA,1,\nB,,x\n", 7, "name,cost,note\nA,1,\nB,7,x\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text(old, value, new, encoding):
    assert with_b_at(value, old.encode(encoding)) == new.encode(encoding)


def test_an_older_encoding_stays():
    old = "name;cost\r\nMühle am Fluß;1\r\nBäckerei;2\r\n"
    assert with_b_at(5, old.encode("cp1252")) == old.replace("2", "5").encode("cp1252")


@pytest.mark.parametrize(
    "shape",
    [
        lambda b: [{"name": "A", "Cost": 1}, {"x": [1], "Cost": b, "name": "B"}],
        lambda b: {"cards": [["name", "cost"], ["A", 1], ["B", b]], "version": 2},
        lambda b: {"A": {"cost": 1}, "B": {"cost": b}},
        lambda b: {"A": [1], "B": [b]},
    ],
)
def test_json(shape):
    assert json.loads(with_b_at(9, json.dumps(shape(2)).encode())) == shape(9)


def test_a_workbook_keeps_its_other_sheets_and_styles():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "notes"
    sheet = book.create_sheet("Cards")
    for row in (["My cards"], [], ["name", "cost"], ["A", 1], ["B"]):
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    sheet["A5"].font = openpyxl.styles.Font(bold=True)
    book.save(content)
    new = openpyxl.load_workbook(io.BytesIO(with_b_at(4, content.getvalue(), "c.xlsx#Cards")))
    assert (new.active["A1"].value, new["Cards"]["A5"].font.bold) == ("notes", True)
