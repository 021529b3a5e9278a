"""Sheets whose columns and types come from the file."""

import io

import openpyxl
import pytest

from balance import InputError
from balance.engine.authoring.component_files import read_components
from balance.plain.playing.rows import sheet_rows
from balance.plain.sheets import components_of
from balance.tables import DataFile


def rows_of(content, name="cards.csv", **types):
    file = DataFile(name, content.encode() if isinstance(content, str) else content)
    return sheet_rows("cards", read_components(*components_of("cards", file, types)).rows)


def test_each_column_has_the_type_of_its_cells():
    text = "Card;Victory Points (VP);Weight;Rare?;Class;Room\nMill;2;1,5;yes;farm;1\nInn;;2;;;0\n"
    mill, inn = rows_of(text)
    assert (mill, mill.name, mill.victory_points, mill.weight) == ("Mill", "Mill", 2, 1.5)
    assert (mill.rare, mill.class_, mill["room"]) == (True, "farm", 1)
    assert (inn.victory_points, inn.rare, inn.class_) == (0, False, "")
    assert [type(inn.victory_points), type(inn.weight)] == [int, float]


def test_titles_comments_and_totals_are_no_rows():
    text = "My cards,,\n\nname,copies,cost\n# cheap,,\nMill,2,1\nInn,3,4\nMill,1,1\nTotal,6,6\n"
    assert [(row, row.copies) for row in rows_of(text)] == [("Mill", 3), ("Inn", 3)]


def test_names_may_have_any_heading_and_like_headings_stay_apart():
    rows = rows_of("id,Hero,Cost (gold),Cost (wood)\n1,Monk,2,3\n2,Thief,4,5\n")
    assert (rows["Thief"].id, rows["Thief"].cost_gold, rows["Thief"].cost_wood) == (2, 4, 5)


def test_a_workbook_gives_the_worksheet_that_is_named_like_the_keyword():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, name in (("Tiles", "Wood"), ("Cards", "Mill")):
        sheet = book.create_sheet(title)
        sheet.append(["name", "cost"])
        sheet.append([name, 3])
    book.save(content)
    assert [(row, row.cost) for row in rows_of(content.getvalue(), "game.xlsx")] == [("Mill", 3)]


def test_a_slip_among_numbers_is_refused_unless_the_column_is_text():
    text = "name,rank\nTwo,2\nTen,1O\nSix,6\n"
    with pytest.raises(InputError, match=r"row 3: 'rank' must be a number.*rank=str"):
        rows_of(text)
    assert rows_of(text, rank=str)["Ten"].rank == "1O"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("Mill,2,3\nInn,1,1\n", "is no header"),
        ("name,cost\n", "no rows"),
        ("rank,suit\n1,red\n2,red\n", "add one headed 'name'"),
        ("name,cost,cost\nMill,1,2\n", "two columns"),
        ("name,cost\nMill,1\nMill,2\n", "its own name"),
        ('name,cost\nMill,20\nInn,"1,500"\n', "a fraction or thousands"),
        ("name,copies\nMill,-1\n", "out of range"),
        ("name,copies\nMill,1\nInn,\n", "'copies' is empty"),
    ],
)
def test_a_broken_sheet_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(text)


def test_a_row_cannot_change():
    with pytest.raises(AttributeError, match="shared by all its copies"):
        rows_of("name,cost\nMill,1\n")[0].cost = 2
