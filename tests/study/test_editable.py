"""A table that is edited as rows, and written back in the form in which it came."""

import io
import json

import odfdo
import openpyxl
import pytest
import xlwt

from balance.tables import Column, DataFile, read_table
from balance.tables.editable import editable
from balance.tables.names import is_one_slip_from
from balance.tables.reader import Layout
from balance.tables.writing.rows import written_back

COLUMNS = (Column("name"), Column("cost", "price", "whole"))
LAYOUT = Layout(COLUMNS, ("name", "cost"))
ROWS = [["Cards"], ["Name", "Price", "Note"], ["Mühle", 2, "a"], ["Tower", 4, "b"], ["Inn", 1, "c"]]
OBJECTS = [{"name": name, "price": cost, "note": note} for name, cost, note in ROWS[2:]]


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def xlsx():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active["A4"].font = openpyxl.styles.Font(bold=True)
    book.active["C4"] = "b"
    book.create_sheet("Other")["A1"] = "kept"
    return saved(book)


def ods():
    book, table = odfdo.Document("spreadsheet"), odfdo.Table("Cards")
    table.set_values(ROWS)
    book.body.clear()
    book.body.append(table)
    return saved(book)


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Cards")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return saved(book)


FILES = {
    "comma.csv": lambda: "\n".join(",".join(map(str, row)) for row in ROWS).encode(),
    "windows.csv": lambda: (
        'Cards\r\nName;Price;Note\r\nMühle;2;a\r\n\r\n"Tower"; 4;"b\r\nb"\r\nInn;1;c\r\n'.encode(
            "cp1252"
        )
    ),
    "tabs.txt": lambda: "\n".join("\t".join(map(str, row)) for row in ROWS).encode("utf-16"),
    "bare.txt": lambda: "Mühle 2\nTower 4\nInn 1\n".encode(),
    "list.json": lambda: json.dumps({"cards": OBJECTS, "version": 3}).encode(),
    "keyed.json": lambda: json.dumps({r[0]: {"price": r[1]} for r in ROWS[2:]}).encode(),
    "book.xlsx": xlsx,
    "book.ods": ods,
    "book.xls": xls,
}


def edited(name):
    """Tower moves to the top, Mühle costs 3, Inn is deleted, and two rows are new."""
    content = FILES[name]()
    table, _ = editable(DataFile(name, content), LAYOUT)
    assert written_back(content, [table]).content == content
    table = table.with_only([1, 0]).with_cell(1, 1, "3")
    new = [[*cells, ""][: len(table.header)] for cells in (["=Łódź, 1", "7"], ["007", "0"])]
    table = table.model_copy(update={"rows": table.rows + new, "lines": [*table.lines, 0, 0]})
    return table, written_back(content, [table])


@pytest.mark.parametrize("name", FILES)
def test_the_written_file_reads_as_the_rows_that_are_played(name):
    table, file = edited(name)
    assert file.name == name.replace("book.xls", "book.xlsx").replace("xlsxx", "xlsx")
    for content, called in ((file.content, file.name), (table.as_played(), "played.csv")):
        rows = read_table(DataFile(called, content), COLUMNS, LAYOUT.plain)
        expected = [("Tower", 4), ("Mühle", 3), ("=Łódź, 1", 7), ("007", 0)]
        assert [(row["name"], row["cost"]) for row in rows] == expected


def test_all_else_in_the_file_stays():
    text = edited("windows.csv")[1].content.decode("utf-8-sig")  # cp1252 has no Ł
    old = 'Cards\r\nName;Price;Note\r\n"Tower"; 4;"b\r\nb"\r\n\r\n'
    assert text == f"{old}Mühle;3;a\r\n=Łódź, 1;7\r\n007;0\r\n"
    book = openpyxl.load_workbook(io.BytesIO(edited("book.xlsx")[1].content))
    cells = book.active
    assert (cells["A1"].value, book["Other"]["A1"].value) == ("Cards", "kept")
    assert (cells["A3"].font.bold, cells["A4"].font.bold) == (True, False)
    assert (cells["B4"].value, cells["A5"].data_type) == (3, "s")
    data = json.loads(edited("list.json")[1].content)
    assert (data["version"], data["cards"][1]) == (3, {"name": "Mühle", "price": 3, "note": "a"})


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("My cards\nWhat;Size\nMill;2\n", ["What", "Size"], [["Mill", "2"]]),
        ('name,cost\n"Mill,2\nInn,1\n', ["name", "cost"], [['"Mill', "2"], ["Inn", "1"]]),
        ("name,cost\nMill,2,5\n", ["name", "cost", ""], [["Mill", "2", "5"]]),
        ("Mill,2.5\nInn,1\n", ["", ""], [["Mill", "2.5"], ["Inn", "1"]]),
    ],
)
def test_a_refused_file_still_has_its_rows(text, header, rows):
    table, _ = editable(DataFile("cards.csv", text.encode()), LAYOUT)
    assert (table.header, table.rows) == (header, rows)


def test_a_slip_is_one_letter_in_a_name():
    slips = ["Denvr", "Dennver", "Danver", "Dnever", "Denver", "Dover", "Denver2"]
    assert [name for name in slips if is_one_slip_from(name, "Denver")] == slips[:4]
    assert not is_one_slip_from("Ulm", "Elm")
