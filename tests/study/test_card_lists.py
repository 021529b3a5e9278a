"""Card lists as designers keep them, read without playing."""

import io
import json
import zipfile
from datetime import date
from pathlib import Path

import odfdo
import pytest

from balance import InputError
from balance.engine import read_components
from balance.games.templates.draft.parts import Cards
from balance.study import load_study
from balance.tables import DataFile
from tests.study.books import edited, ods, xls, xlsx

HEADER = ("Name", "Count", "Cost", "Points")
USUAL = {"Inn": (30, 2, 3), "Well": (20, 1, 5)}  # copies, cost and points
EMPTY_RESULT = rb"<v\s*/>|<v></v>"


def found(content, name="cards.csv"):
    content = content.encode() if isinstance(content, str) else content
    return read_components(Cards, DataFile(name, content))


def read(content, name="cards.csv"):
    rows = found(content, name).rows
    return {name: (row["copies"], row["cost"], row["points"]) for name, row in rows.items()}


@pytest.mark.parametrize(
    "content",
    [
        "Name,Type,Qty,Cost,VP\nInn,house,30,2,3\nWell,farm,20,1,5\n",
        "Name,# of copies,Cost,Victory points\nInn,30,2,3\nWell,20,1,5\n",
        "Name,#,Cost,Points\nInn,30,2,3\nWell,20,1,5\n",
        "#,Name,Qty,Cost,Points\n1,Inn,30,2,3\n2,Well,20,1,5\n",
        "name,count,cost,points\nInn,30,2,3\nWell,20,1,5\n,50,,\n",
        "name,count,cost,points\n,50,3,8\nInn,30,2,3\nWell,20,1,5\n",
        "name,count,cost,points,note\nInn,30,2,3\nWell,20,1,5\n,,,,more to come\n",
        "name,count,cost,points\nInn,10,2,3\nWell,20,1,5\ninn,20,2,3\n",
        "id,name,cost,points\n" + "1,Inn,2,3\n" * 30 + "2,Well,1,5\n" * 20,
        "#,name,cost,points\n" + "1,Inn,2,3\n" * 30 + "2,Well,1,5\n" * 20,
        'name,count,cost,points,text\nInn,30,2,3,"Then:\nscore 1, 3, 5, 7, or 9."\nWell,20,1,5\n',
        "name,count,cost,points,icons\nInn,30,2,3,bed\nWell,20,1,5,drop\n",
        "name,count,cost,points,⭐,💰\nInn,30,2,3,7,8\nWell,20,1,5,7,8\n",
        json.dumps(
            {
                "0": {"Card": "Inn", "Count": 30, "Cost": 2, "Points": 3},
                "1": {"Card": "Well", "Count": 20, "Cost": 1, "Points": 5},
            }
        ),
        json.dumps(
            {"Inn": {"qty": 30, "cost": 2, "vp": 3}, "Well": {"qty": 20, "cost": 1, "vp": 5}}
        ),
    ],
    ids=lambda content: ascii(content[:40]),
)
def test_each_way_of_keeping_a_list_gives_the_same_cards(content):
    assert read(content) == USUAL


@pytest.mark.parametrize(
    ("headings", "named"),
    [
        ("⭐,💰", "#cost=💰#points=⭐"),
        ("⭐\ufe0f,💰", "#points=⭐#cost=💰"),
        ("Cost (wood),Cost (gold)", "#cost=cost (GOLD)#points=Cost (wood)"),
        ("Stars #,# Gold", "#cost=# Gold#points=Stars #"),
    ],
)
def test_a_named_heading_matches_as_written(headings, named):
    assert read(f"Name,Count,{headings}\nInn,30,3,2\nWell,20,5,1\n", f"c.csv{named}") == USUAL


@pytest.mark.parametrize(
    ("content", "named", "message"),
    [
        ("Name,Cost (wood)\nInn,1", "#cost=Cost (gold)", r"headed 'Cost \(gold\)'. The headings"),
        ("Name,Cost (wood),Cost (gold)\nInn,1,2", "", "could both be 'cost'.*#cost=HEADING"),
        ("Name,Cost\nInn,1\nInn,2", "", "row 3: 'Inn' is in row 2 already, and 'cost' differs"),
        ("Name,Qty\nInn,150\nInn,150", "", "row 3: the copies of 'Inn' added up: 300 is out of"),
        ("Name,Qty,Cost\nInn,2,1\nWell,3,1\n,4,2", "", "row 4: 'name' is empty"),
        ("Name,Cost\nHouses\nInn,1", "", "row 2: 'Houses' has only a name"),
        ("Name,#,Cost\nInn,1,0\nWell,2,0\nMill,3,0", "", "could count copies, or number the rows"),
        ("#,Name,Cost\n4,Inn,0\n4,Well,0", "", "could count copies, or number the rows"),
    ],
)
def test_what_is_in_doubt_is_refused(content, named, message):
    with pytest.raises(InputError, match=message):
        read(content, f"c.csv{named}")


def test_the_notices_say_what_was_assumed_and_what_was_left():
    assert found("Name,Cost,⭐\nInn,2,3\nInn,2,3\n").notices == (
        "cards.csv: Columns that are not used: '⭐' (3).",
        "cards.csv: It has no column 'copies', so each row is one copy.",
        "cards.csv: Rows of the same name were added up: 2 rows became 1.",
        "cards.csv: It has no column for points, coins, set_size, set_points or majority, so every "
        "row has points = 0, coins = 0, set_size = 1, set_points = 0 and majority = 0. If one has "
        "another heading, add #COLUMN=HEADING to the file's name.",
    )


def test_the_keys_of_a_json_object_are_no_unused_column():
    (notice,) = found('{"0": {"Name": "Inn", "Count": 3}}', "cards.json").notices
    assert notice.endswith("set_points = 0 and majority = 0.")


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_workbook_is_read_as_it_is_shown(write):
    rows = [["My cards"], HEADER, [date(2026, 1, 2), 50 * 1.1, 2, 3], ["Well", 20, None, 5]]
    content = write(rows, merged=(3, 4, 3))
    assert read(content) == {"2-Jan": (55, 2, 3), "Well": (20, 2, 5)}
    assert "cards.csv: Merged cells count for each of their rows: C3:C4." in found(content).notices


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_an_error_in_a_cell_is_no_empty_cell(write):
    with pytest.raises(InputError, match="row 2: 'cost' holds the spreadsheet error #DIV/0!"):
        read(write([HEADER, ["Inn", 30, "#DIV/0!", 3]]))


@pytest.mark.parametrize("write", [xlsx, xls])
@pytest.mark.parametrize(
    ("date_format", "name"),
    [("m/d;@", "1/2"), (r"[$-409]dd\.mm\.yy", "02.01.26"), ("mm-dd-yy", "2026-01-02")],
)
def test_a_date_follows_its_format(write, date_format, name):
    assert list(read(write([HEADER, [date(2026, 1, 2), 1]], date_format=date_format))) == [name]


def test_a_line_break_in_a_name_is_a_space():
    assert list(read(xlsx([HEADER, ["Old_x000D_\nInn", 1]]))) == ["Old Inn"]


def test_a_stored_zero_counts_only_if_a_spreadsheet_computed_it():
    def with_result(result, *changes):
        book = xlsx([HEADER, ["Inn", 30, "=B2-28", 3]])
        return edited(book, (EMPTY_RESULT, b"<v>%s</v>" % result), *changes)

    with pytest.raises(InputError, match="row 2: 'cost' is a formula that was never computed"):
        read(with_result(b"0"))
    assert read(with_result(b"0", (b'fullCalcOnLoad="1"', b""))) == {"Inn": (30, 0, 3)}
    assert read(with_result(b"2.0000000000000004")) == {"Inn": (30, 2, 3)}


def test_an_ods_stores_equal_neighbours_once_and_may_lack_a_result():
    book = ods([HEADER, ["Inn", odfdo.Cell(2, repeated=3)]])
    twice = rb"<table:table-row(?=><[^>]*Inn|><[^>]*><text:p>Inn)"
    assert read(edited(book, (twice, rb'\g<0> table:number-rows-repeated="2"'))) == {
        "Inn": (4, 2, 2)
    }
    with pytest.raises(InputError, match="row 2: 'cost' is a formula that was never computed"):
        read(ods([HEADER, ["Inn", 1, odfdo.Cell(formula="of:=1+1")]]))


@pytest.mark.parametrize(
    "content",
    [
        "ASH\nNORTH ELM BAY\n\nASH 1 RED NORTH ELM BAY\n",
        '{"Ash": {"Elm": {"km": 2}, "Oak": {"km": 4}}, "Elm": {"Ash": {"km": 2}}}',
    ],
)
def test_a_hint_lists_the_headings_and_picks_none(tmp_path, content):
    (tmp_path / "map").write_text(content)
    with pytest.raises(InputError, match=r"(?i)elm, .*#from=HEADING#to=HEADING#length=HEADING'"):
        load_study("ticket-to-ride", {"rules": {"routes": str(tmp_path / "map")}})


@pytest.mark.parametrize("path", [r"maps\routes.csv", r"maps\tracks.csv", r"maps\new.csv"])
def test_a_backslash_in_a_study_is_named(tmp_path, path):
    study = Path(tmp_path, "study.toml")
    study.write_text(f'game = "ticket-to-ride"\n[rules]\nroutes = "{path}"\n')
    with pytest.raises(InputError) as refusal:
        load_study(study)
    assert str(refusal.value).endswith(f"{path}. Write a path with / instead of \\")


DECK = "Name,Qty,Cost,VP\nInn,30,2,3\nWell,30,1,2\nKeep,20,5,8\n"
DECK_CARDS = {"Inn": (30, 2, 3), "Well": (30, 1, 2), "Keep": (20, 5, 8)}


@pytest.mark.parametrize(
    "summary",
    [
        *(f"{label},80,," for label in ("Total cards", "Grand total", "Subtotal", "Deck total")),
        *(f"{label},80,," for label in ("Deck size", "Total buildings", "All cards", "Summe:")),
        *("Total,80,8,13", "Total,80,190,310", "Total,80,2.7,4.33", "Average,27,3,4"),
        *("Average cost,,2.375,", "Median,30,2,3", "Total,80,,\nAverage,26.7,2.7,4.3"),
    ],
)
def test_a_row_that_sums_up_the_others_is_no_card(summary):
    assert read(DECK + summary) == DECK_CARDS
    assert "Skipped: row 5" in " ".join(found(DECK + summary).notices)


def test_subtotals_sum_up_their_own_sections():
    parts = "Inn,30,2,3\nWell,30,1,2\nSubtotal,60,,\nKeep,20,5,8\nSubtotal,20,,\n"
    assert read(f"Name,Qty,Cost,VP\nTotal,80,,\n{parts}") == DECK_CARDS


@pytest.mark.parametrize(
    "name", ["Sum", "Total", "Total War", "#1 Fan", "Average Joe", "Max", "Count"]
)
def test_a_card_may_have_the_name_of_a_summary(name):
    assert read(f"{DECK}{name},2,3,4") == DECK_CARDS | {name: (2, 3, 4)}


@pytest.mark.parametrize(
    "row", ["Total,78,,", "Total,80,1,1", "Total buildings,78,,", "Average,9,9,9", "Alles,80,,"]
)
def test_a_row_that_could_be_a_card_or_a_summary_is_refused(row):
    with pytest.raises(InputError, match=r"cards.csv, row 5: .* start it with #"):
        read(DECK + row)


@pytest.mark.parametrize("name", ["Card", "Size"])
def test_a_numbered_card_is_no_total_though_its_numbers_add_up(name):
    assert len(read("Name,Cost,VP\n" + "".join(f"{name} {n},{n},{n}\n" for n in (1, 2, 3)))) == 3


def test_numbers_may_carry_their_columns_unit():
    assert read("Name,Qty,Cost,Victory Points\nInn,30x,2,3 VP\nWell,× 20,1,5 points\n") == USUAL
    for cell in ("2x", "2 coins"):
        with pytest.raises(InputError, match=f"'points' must be a number, not '{cell}'"):
            read(f"Name,Qty,VP\nInn,30,{cell}\n")


def test_an_ods_needs_no_styles_to_hide_a_worksheet():
    book, saved, bare = (
        odfdo.Document(io.BytesIO(ods([HEADER, ("Inn", 30, 2, 3), ("Well", 20, 1, 5)]))),
        io.BytesIO(),
        io.BytesIO(),
    )
    old = book.body.tables[0].clone
    old.name = "Old"
    book.body.append(old)
    book.set_table_displayed("Old", False)
    book.save(saved)
    with zipfile.ZipFile(saved) as whole, zipfile.ZipFile(bare, "w") as archive:
        for name in ("mimetype", "META-INF/manifest.xml", "content.xml"):
            archive.writestr(name, whole.read(name))
    assert read(bare.getvalue(), "cards.ods") == USUAL
