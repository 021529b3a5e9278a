import itertools

import pytest

import balance
from balance import InputError
from balance.games.ticket_to_ride import GAME
from tests.helpers import estimate

TRIANGLE = "from,to,length,color\nAda,Bec,2,red\nBec,Cyr,3,gray\nAda,Cyr,4,blue\n"
NO_TICKETS = "The map has no tickets, so only routes and the longest path score."


@pytest.fixture
def prepared(tmp_path):
    def prepare(players=2, trains=4, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        settings = {name: f"{name}.csv" for name in files}
        settings |= {"trains": trains, "start_tickets": 0, "start_tickets_kept": 0}
        return GAME.prepare(GAME.parameters.resolve(settings, tmp_path), players)

    return prepare


def test_own_routes_drop_the_usa_tickets_and_cities(prepared):
    setup = prepared(routes=TRIANGLE)
    assert (setup.facts["tickets"], setup.facts["positions"]) == ([], [])
    assert setup.notices == [NO_TICKETS]


def test_the_order_and_spelling_of_rows_do_not_change_the_rules(prepared):
    other = "Farbe;Länge;Von;Nach\nBLUE;4,0;Cyr;Ada\nx;3; cyr ;Bec\nRed;2;bec;ADA\n"
    assert prepared(routes=other).rules == prepared(routes=TRIANGLE).rules


@pytest.mark.parametrize(
    "text",
    [
        "from,to,length,color\nAda,Bec,2,red\nBec,Ada,2,red\n",
        "from,to,length,color,color2\nAda,Bec,2,red,red\n",
        "from,to,length,color,double\nAda,Bec,2,red,Y\n",
        "from,to,length,color,double\nAda,Bec,2,red,Y\nAda,Bec,2,red,Y\n",
        "Ada, Bec, 2, red, red\n",
    ],
)
def test_ways_to_write_a_double_route(prepared, text):
    assert prepared(routes=text).members["routes"] == ["Ada–Bec (red)", "Ada–Bec (red) #2"]


@pytest.mark.parametrize(
    ("text", "trains", "notice"),
    [
        ("from,to,length\nAda,Bec,4\nBec,Cyr,4\n", 4, "every route is played as gray"),
        (
            "from,to,length,color,isTunnel\nAda,Bec,4,red,TRUE\nBec,Cyr,4,red,\n",
            4,
            "Tunnels (1) are",
        ),
        ("from,to,length,color,locos\nAda,Bec,4,red,2\nBec,Cyr,4,red,0\n", 4, "Ferries (1) are"),
        ("from,to,length,color\nAda,Bec,8,red\n", 4, "length 8 scores 21"),
        (TRIANGLE, 45, "90 trains for 9 spaces"),
    ],
)
def test_notices(prepared, text, trains, notice):
    (found,) = set(prepared(routes=text, trains=trains).notices) - {NO_TICKETS}
    assert notice in found


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"tickets": "from,to,points\nAda,Cyrr,5\n"},
            "tickets.csv, row 2: unknown city 'Cyrr'. Did you mean 'Cyr'",
        ),
        ({"routes": "from,to,length\nAda,ada,2\n"}, "row 2: both ends are 'Ada'"),
        ({"routes": "from,to,length\nAda,Bec,13\n"}, "length 13 is out of range"),
        ({"routes": "from,to,length\n"}, "it has no routes"),
        (
            {"routes": "from,to,length,color\n" + "".join(f"A,B,1,c{i}\n" for i in range(9))},
            "9 colours",
        ),
        ({"routes": "from,to,length\n" + "A,B,1\n" * 257}, "257 routes, and the limit is 256"),
        ({"routes": "from,to,length\n" + "".join(f"A,B{i},1\n" for i in range(128))}, "129 cities"),
    ],
)
def test_faulty_maps(prepared, files, message):
    with pytest.raises(InputError, match=message):
        prepared(**{"routes": TRIANGLE} | files)


def test_a_dense_grid_is_played_and_its_cut_searches_are_reported(tmp_path):
    side = range(8)
    links = [((x, y), (x + 1, y)) for x in side[:-1] for y in side]
    links += [(a[::-1], b[::-1]) for a, b in links]
    rows = [f"c{a[0]}{a[1]},c{b[0]}{b[1]},1" for a, b in links]
    rows += [f"c{x}{y},c{x + 1}{y + 1},1" for x, y in itertools.product(side[:-1], repeat=2)]
    (tmp_path / "grid.csv").write_text("from,to,length\n" + "\n".join(rows))
    rules = {"routes": tmp_path / "grid.csv", "trains": 80}
    results = balance.run(GAME.name, players=2, games=10, rules=rules, out=tmp_path / "out")
    assert estimate(results, "path_search_cut").estimate > 0.5
    assert "ran out of steps" in results.findings[0]
    assert "every route is played as gray" in (tmp_path / "out/report.md").read_text("utf-8")
