"""Regions files and set-ups, good and bad."""

import pytest

from balance.errors import InputError
from balance.games.taschkent import GAME
from balance.games.taschkent.records import ACTION_CARD_NAMES
from balance.games.taschkent.regions import read_board
from balance.tables import DataFile
from tests.games.taschkent.positions import table
from tests.helpers import play

HEADER = "region,huts,neighbours\n"


def file(text):
    return DataFile("regions.csv", text.encode())


def test_a_german_file_in_any_order():
    board = read_board(file("Gebiet;Hütten;Nachbarn\n3;0;1\n1;2;2, 3\n2;1;1\n4;5;-\n"))
    assert (board.huts, board.borders) == ([2, 1, 0, 5], [(0, 1), (0, 2)])
    assert len(set(board.positions)) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "has 0 regions"),
        (HEADER + "".join(f"{n},1,-\n" for n in range(1, 14)), "has 13 regions"),
        ("region,huts\n1,1\n", "no column 'neighbours'"),
        (HEADER + "1,1,-\n1,2,-\n", "row 3: region 1 is listed twice"),
        (HEADER + "1,1,-\n3,2,-\n", "numbered 1 to 2, but this is 3"),
        (HEADER + "1,-1,-\n", "row 2: 'huts' must be 0 to 20"),
        (HEADER + "1,many,-\n", "'huts' must be a number"),
        (HEADER + "1,1,1\n", "its own neighbour"),
        (HEADER + "1,1,7\n", "neighbour 7 is not a region"),
        (HEADER + "1,1,2.3\n2,1,1\n3,1,1\n", "must be region numbers"),
        (HEADER + "1,1,2\n2,1,-\n", "region 2 does not have 1"),
        ("region,huts,neighbours,x,y\n1,1,2,0,0\n2,1,1,,\n", "row 3: give x and y"),
        ("region,huts,neighbours,x,y\n1,1,2,0,0\n2,1,1,0,0\n", "same x and y"),
    ],
)
def test_a_faulty_regions_file(text, cause):
    with pytest.raises(InputError, match=f"regions.csv.*{cause}"):
        table(regions=file(text))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"start_posts": 11}, "more than posts"),
        ({"trade_cards": 2}, "needs 8 trade cards, but there are 6"),
        ({"row_per_player": 0, "row_extra": 0}, "nobody could win a card"),
        ({"set_points": [6, 3]}, "three values"),
        ({"start_money": []}, "at least one value"),
        ({"end_triggers": []}, "no game could end"),
        ({"end_triggers": ["irn"]}, "Did you mean 'iron'"),
        ({"third_round_roll": 8}, "out of range"),
        (
            {"end_triggers": "action-cards", **{f"action_cards.{n}": 0 for n in ACTION_CARD_NAMES}},
            "no action cards",
        ),
    ],
)
def test_an_impossible_set_up(settings, cause):
    with pytest.raises(InputError, match=cause):
        table(**settings)


@pytest.mark.parametrize("regions", [1, 12])
def test_the_smallest_and_the_largest_board_play(regions):
    numbers = range(1, regions + 1)
    rows = (f"{n},2,{' '.join(str(m) for m in numbers if m != n) or '-'}\n" for n in numbers)
    batch = play(
        GAME, ["planner", "greedy", "random"], 50, regions=file(HEADER + "".join(rows)), links=3
    )
    assert batch.games["finished"].all()
    assert GAME.audit(batch.work.state, batch.rules[0]) == 0
    assert batch.seats["links_placed"].any() == (regions > 1)
