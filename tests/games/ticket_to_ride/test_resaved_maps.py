"""Random maps, saved as people save them, must give the map that was meant."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance import InputError
from balance.games.ticket_to_ride.maps import read_map
from balance.tables import DataFile

CITIES = ["Ada", "New Bec", "Cyr, West", 'The "Dun"', "Éze", "O'Fal", "Gur; Old", "Hül", "東京"]
COLORS = ["red", "blue", "green", "gray"]
HEADERS = [("from", "to", "length", "color"), ("City A", "City B", "Carriages", "Colour")]

links = st.sets(st.frozensets(st.sampled_from(CITIES), min_size=2, max_size=2), min_size=2)
tracks = st.tuples(st.integers(1, 8), st.sampled_from(COLORS))


@st.composite
def maps(draw):
    """Rows of (from, to, length, colour). The first link may be double, and the last never is."""
    rows = [(*pair, *draw(tracks)) for pair in sorted(map(sorted, draw(links)))]
    return rows + [(*rows[0][:3], "white")] * draw(st.integers(0, 1))


def as_text(rows, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def read(content):
    content = content.encode() if isinstance(content, str) else content
    board = read_map(DataFile("map", content), None, None)
    found = [(*r.ends, r.length, board.color_name(r.color)) for r in board.routes]
    return sorted(found), " ".join(board.notices)


def meant(rows):
    return sorted((*sorted(row[:2], key=str.casefold), *row[2:]) for row in rows)


@given(maps(), st.data())
def test_saved_commented_quoted_and_padded(rows, data):
    def choose(*options):
        return data.draw(st.sampled_from(options))

    body = [list(row) for row in data.draw(st.permutations(rows))]
    if both_directions := choose(False, True):
        body += [[end, start, *rest] for start, end, *rest in body]
    pad, note = choose("{}", " {} ", "\xa0{}"), choose([], ["a, note"], ['5" wide'], ["two\nlines"])
    body = [[pad.format(cell) for cell in row] + note for row in body]
    if comment := choose("", "# ", "#", "// "):
        body.insert(data.draw(st.integers(0, len(body))), [f"{comment}Ada", "Zed", 5, "black"])
    for _ in range(choose(0, 3)):
        body.insert(data.draw(st.integers(0, len(body))), choose([], ["", "", ""]))
    header = choose([], *([[*names, *["Notes"] * len(note)]] for names in HEADERS))
    if note and not header:
        header = [[*HEADERS[0], "Notes"]]
    margin = choose([], [""])
    lines = [margin + row for row in (*choose([], [["My map"], []]), *header, *body)]
    if (form := choose(",", ";", "\t", "xlsx")) == "xlsx":
        content = as_workbook(lines)
    else:
        text = as_text(lines, form, choose(csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
        content = text.encode(choose("utf-8", "utf-8-sig", "utf-16"))
    found, notices = read(content)
    assert found == meant(rows)
    assert ("commented out" in notices or "above the table" in notices) >= bool(comment)
    assert ("counts once" in notices, "'Notes'" in notices) == (both_directions, bool(note))


@given(maps())
def test_as_json(rows):
    entries = [dict(zip(HEADERS[1], row, strict=True)) for row in rows]
    assert read(json.dumps({"routes": entries}))[0] == meant(rows)


@given(maps(), st.data())
def test_a_stray_quote_never_drops_a_row(rows, data):
    lines = as_text([[*HEADERS[0], "note"], *([*row, ""] for row in rows)]).splitlines()
    opened = data.draw(st.integers(1, len(lines) - 1))
    lines[opened] += '"check this'
    with pytest.raises(InputError, match=f"row {opened + 1}: a quote"):
        read("\n".join(lines))
