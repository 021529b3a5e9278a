import csv
import io

import openpyxl
import pytest
from hypothesis import assume, given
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
        assume((encoding, line_end) != ("cp1252", "\r"))  # only old Macs end lines so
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


def test_all_that_is_passed_over_is_told():
    text = "My map\ncity,deck,size,\n# Ada,a,3\nBec,a,4\nCITY,deck,size\n//Cyr,b,1\nDun,b,2\nSum,,6"
    table = read_table(DataFile("t.csv", text.encode()), COLUMNS)
    assert [row["city"] for row in table] == ["Bec", "Dun"]
    assert table.notices == [
        "t.csv: Skipped: row 1 (above the table); rows 3 and 6 (commented out); "
        "row 5 (the header again); row 8 (totals).",
        "t.csv: Columns that are not used: 'deck' (a, b).",
    ]


@pytest.mark.parametrize(
    "content",
    [
        'city size\nAda  3\n"St. Bec" 4\n',
        "city|size\nAda|3\nSt. Bec|4\n",
        '[{"city": "Ada", "size": 3}, {"size": 4, "city": "St. Bec"}]',
        '{"notes": "x", "places": [["Ada", 3], ["St. Bec", 4]]}',
        '{"Ada": [3], "St. Bec": [4]}',
        'city,size,note\nAda,3,"two\nlines, as notes have"\nSt. Bec,4,5" wide\n',
        "city,size\nAda,3\n" + ",\n" * 25_000 + "St. Bec,4\n",
        "# city,size,x\ncity,size\nAda,3\nSt. Bec,4\n",
    ],
    ids=lambda value: value[:20],
)
def test_other_forms(content):
    assert read(content, plain=("city", "size")) == [("Ada", 3, None), ("St. Bec", 4, None)]


@pytest.mark.parametrize(
    ("encoding", "cities"),
    [
        ("cp1250", "Białystok Rzeszów Toruń Płock"),
        ("mac-roman", "Düsseldorf Gießen Lübeck Göttingen"),
        ("cp1252", "Düsseldorf Gießen Lübeck Göttingen"),
        ("cp1251", "Москва Казань Тверь Самара"),
        ("cp932", "東京 大阪 京都 名古屋"),
    ],
)
def test_older_encodings_are_read_with_a_notice(encoding, cities):
    text = "city,size\r\n" + "".join(f"{city},1\r\n" for city in cities.split())
    table = read_table(DataFile("t.csv", text.encode(encoding)), COLUMNS)
    assert [row["city"] for row in table] == cities.split()
    assert "It is not UTF-8, and was read as" in table.notices[0]


def test_a_refusal_shows_how_to_name_a_column(tmp_path):
    (tmp_path / "t.csv").write_text("city,Umfang\nAda,3\n")
    with pytest.raises(InputError, match=r"as in 't\.csv#size=HEADING'"):
        read_table(DataFile.read("t.csv", tmp_path), COLUMNS)
    assert read_table(DataFile.read("t.csv#size=Umfang", tmp_path), COLUMNS).rows[0]["size"] == 3
    (tmp_path / "t.xlsx").write_bytes(workbook(A=[["x"]], B=[["city", "size", "b"], ["Ada", 3, 4]]))
    assert read_table(DataFile.read("t.xlsx#B#size=b", tmp_path), COLUMNS).rows[0]["size"] == 4


def test_merged_cells_fill_down_and_far_formatting_is_no_data():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["Title"], ["city", "size", "x", "sum"], ["Ada", 3, 1.5, "=B3"], ["Bec", 4]):
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("C3:C4")
    book.active["XFD1048576"].number_format = "0.00"
    book.save(content)
    table = read_table(DataFile("t.xlsx", content.getvalue()), COLUMNS)
    assert [tuple(row.values.values()) for row in table] == [("Ada", 3, 1.5), ("Bec", 4, 1.5)]
    assert table.notices[0] == "t.xlsx: Merged cells count for each of their rows: C3:C4."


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
        ('city,size,note\nAda,2,"see\nBec,3,\n', "row 2: a quote .* never closed"),
        ('city,size,note\nAda,2,"a\nBec,3,\nCyr,4,b"\n', "row 2: a quote .* closed in row 4"),
        ("city,size,x\nAda,2,1e999\n", "row 2: 'x' is too large"),
        ("city,size\nAda," + "9" * 5000, "row 2: 'size' is too large"),
        ('[\n{"city": "Ada"}\n{"city": "Bec"}]', "line 3: this is not valid JSON"),
        ('[{"city": "Ada", "size": NaN}]', "entry 1: 'size' must be a number, not 'NaN'"),
        ('[{"city": "Ada", "size": 1, "size": 2}]', "has the key 'size' twice"),
        ('[{"city": {"a": 1}, "size": 1}]', "entry 1: 'city' must be one value"),
        ("[" * 100_000, "nested too deeply"),
        ('<?xml version="1.0"?>', "this is XML"),
        (workbook(A=[["city", "size"], ["=B1", "=1+1"]]), "row 2: .*never computed.*save it once"),
        (b"\x00\x01\x02", "not text"),
        (b"PK\x03\x04broken", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0", "If it has a password"),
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


def test_thousands_are_refused_wherever_they_could_be_meant():
    def read(most):
        columns = [Column("city"), Column("size", kind="whole", most=most)]
        return read_table(DataFile("t.csv", b"city,size\nAda,2.000\n"), columns).rows[0]["size"]

    assert read(1000) == 2
    with pytest.raises(InputError, match=r"'2\.000' could be 2 or 2000"):
        read(10_000)
