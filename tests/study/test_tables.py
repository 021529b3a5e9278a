import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance import InputError
from balance.tables import Column, DataFile, read_table

COLUMNS = (
    Column("city", "stadt"),
    Column("size", "größe", "whole"),
    Column("x", kind="real", required=False),
)
ROWS = [("Zürich", 3, 1.5), ("St. Louis, MO", 12, -0.25), ('The "End"; really', 0, None)]


def read(content, name="t.csv", sheet="", plain=()):
    content = content.encode() if isinstance(content, str) else content
    table = read_table(DataFile(name, content, sheet), COLUMNS, plain)
    return [tuple(row.values.values()) for row in table]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@given(
    form=st.sampled_from([",", ";", "\t", "xlsx"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    order=st.permutations(range(4)),
    header=st.sampled_from(
        [("city", "size", "x", "note"), (" STADT", "Größe (km)", "X ", "Notiz")]
    ),
    title=st.sampled_from([[], [["My map, v2"], []]]),
    whole=st.sampled_from(["{}", "{}.0", "{},0", " {} "]),
    decimal=st.sampled_from(".,"),
    gaps=st.booleans(),
)
def test_every_way_of_saving_reads_alike(
    form, encoding, line_end, order, header, title, whole, decimal, gaps
):
    body = [
        [f" {city}", whole.format(size), "" if x is None else str(x).replace(".", decimal), "a, b"]
        for city, size, x in ROWS
    ]
    lines = [[row[at] for at in order] for row in (header, *body)]
    lines = title + [line for row in lines for line in (row, *[["", ""]] * gaps)]
    if form == "xlsx":
        assert read(workbook(Notes=[["nothing here"]], Data=lines)) == ROWS
    else:
        text = io.StringIO()
        csv.writer(text, delimiter=form, lineterminator=line_end).writerows(lines)
        assert read(text.getvalue().encode(encoding)) == ROWS


def test_no_header_where_the_shape_is_plain():
    assert read("My map\nAda, 3\nBec, 4\n", plain=("city", "size", "x")) == [
        ("Ada", 3, None),
        ("Bec", 4, None),
    ]


def test_comments_totals_and_repeated_headers_are_not_rows():
    text = "city,size\n# north\nAda,3\ncity,size\n#1,4\nTotal,7\n"
    assert read(text) == [("Ada", 3, None), ("#1", 4, None)]


def test_worksheets():
    book = workbook(One=[["city", "size"], ["Ada", 1]], Two=[["city", "size"], ["Bec", 2.0]])
    assert read(book, sheet="two") == [("Bec", 2, None)]
    with pytest.raises(InputError, match="several worksheets fit"):
        read(book)
    with pytest.raises(InputError, match=r"unknown worksheet 'Twoo'\. Did you mean 'Two'"):
        read(book, sheet="Twoo")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("a,b\n1,2\n", "found no header row. It needs the columns city, size"),
        ("city,sise\nAda,2\n", "row 1: the header .city, sise. has no column 'size'"),
        ("city,size,size\nAda,2,3\n", "two columns are headed 'size'"),
        ("city,size\nAda,2\n\nBec,two\n", "t.csv, row 4: 'size' must be a number, not 'two'"),
        ("city,size\nAda,2.5\n", "row 2: 'size' must be a whole number"),
        ("city,size\nAda,1.000\n", "row 2: '1.000' could be 1 or 1000"),
        ("city,size\n#REF!,#REF!\n", "row 2: 'city' holds the spreadsheet error #REF!"),
        ("city,size\nAda,\n", "row 2: 'size' is empty"),
        ("city,size\nAda,2,5\n", "row 2: it has 3 cells where 2 are expected"),
        (b"\x00\x01\x02", "not text"),
        (b"PK\x03\x04broken", "not a readable .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("city,size\n" + "a,1\n" * 20_001, "limit of 20,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "big.csv").write_bytes(bytes(5_000_001))
    with pytest.raises(InputError, match="limit of 5 MB"):
        DataFile.read("big.csv", tmp_path)
