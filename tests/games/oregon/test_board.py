"""Board files, and parameters that cannot be played."""

import io
from collections import Counter

import openpyxl
import pytest

from balance.errors import InputError
from balance.games.oregon import GAME
from balance.games.oregon.board import read_board
from balance.tables import DataFile
from tests.helpers import new_match

ROWS = ("MM..R", "....R", ".W..R", "....R", ".....")
TEXT = "\n".join(ROWS)


def board(text):
    return DataFile("mine.txt", text if isinstance(text, bytes) else text.encode())


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name in sheets:
        sheet = book.create_sheet(name)
        for row in ROWS:
            sheet.append(list(row))
    book.save(content)
    return content.getvalue()


def test_the_built_in_board():
    rows = new_match(GAME, 2).setup.facts["board"]
    assert (len(rows), len(rows[0])) == (10, 15)
    assert Counter("".join(rows)) == {".": 93, "M": 24, "R": 23, "W": 10}


@pytest.mark.parametrize(
    "content",
    [
        f"# Mine, with commas; and more\n\n{TEXT.lower()}  \n\n",
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("...", "…").encode("cp1252"),
        *("\n".join(mark.join(row) + mark for row in ROWS) for mark in " ,;\t"),
        "\n".join(",".join(f'"{letter}"' for letter in row) for row in ROWS),
        workbook("Board"),
    ],
    ids=range(9),
)
def test_however_it_was_saved(content):
    assert read_board(board(content)).rows == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# Mine\n{TEXT[1:]}", "line 2: this row has 4 cells, but the one on line 3 has 5"),
        (TEXT.replace("W", "X"), "line 3: unknown letter 'X' in cell 2"),
        (TEXT.replace("MM..R", "M,M,,.,R"), "line 1: cell 3 is empty"),
        (TEXT + "\n.....", "lines 1 to 6: .* 5 columns and 6 rows, but each must divide into 5"),
        (("." * 20 + "\n") * 20, "lines 1 to 20: .* 320 cells"),
        (("." * 30 + "\n") * 5, "lines 1 to 5: .* 25 a side"),
        ("# Nothing\n", "it has no rows"),
        (TEXT.replace("R", "."), "lines 1 to 5: there is no site for the start station"),
        (TEXT.replace("W", "."), "lines 1 to 5: there is no site for the start harbour.* by water"),
        (TEXT.replace("MM", "M."), "lines 1 to 5: there may be no site for the start coal mine"),
        (workbook("One", "Two"), "it has 2 worksheets"),
    ],
    ids=range(11),
)
def test_a_bad_board_is_refused_with_its_line_and_cause(text, cause):
    with pytest.raises(InputError, match=f"^mine.txt: {cause}"):
        new_match(GAME, 4, board=board(text))


def test_a_board_needs_no_site_for_a_tile_that_is_left_out():
    dry = board(TEXT.replace("W", "."))
    notices = " ".join(new_match(GAME, 2, board=dry, start_tiles=["post", "gold"]).setup.notices)
    assert "fewer sites than tiles for the harbour, the coal mine and the gold mine" in notices
    assert "58 farmers and buildings for 25 cells" in notices


def test_a_building_can_be_left_out():
    match = new_match(GAME, 2, end_stacks=7, **{"buildings.church": 0})
    assert match.state.building_deck.sum() + match.state.building_hand.sum() == 18
    assert "no church to build" in match.setup.notices[1]
    assert "too few stacks" in match.setup.notices[2]
    assert new_match(GAME, 4).setup.notices == match.setup.notices[:1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"coal": []}, "coal needs 1 to 8 different values"),
        ({"gold": list(range(9))}, "gold needs 1 to 8 different values"),
        ({"tiles_per_value": 41}, "123 tiles, and the limit is 120"),
        ({"landscape_cards": 3}, "may need 16 landscape cards, but there are 15"),
        ({"start_tiles": ["post"]}, "1 tile for 4 players"),
        ({"start_tiles": ["harbour"]}, "Did you mean 'harbor'"),
    ],
)
def test_bad_parameters_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        new_match(GAME, 4, **settings)
