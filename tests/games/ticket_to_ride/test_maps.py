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
        "from,to,length,color\nAda,Bec,2,red\nAda,Bec,2,red\n",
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
        ({"routes": "from,to,length\nAda,Mörs,2\nMors,Ada,1\n"}, "row 3: 'Mors' and 'Mörs' differ"),
        ({"routes": "from,to,length\nAda,Mörs,2\nMoers,Ada,1\n"}, "'Moers' and 'Mörs' differ"),
        ({"routes": "from,to,length\nAda,St. Bec,2\nSt Bec,Ada,1\n"}, "'St Bec' and 'St. Bec'"),
        ({"routes": "from,to,length,color\nAda,Bec,2,red/blue\n"}, "one colour or a double route"),
        ({"routes": "from,to,length,color\nAda,Bec,2,red # old\n"}, "row 2: .* is no colour"),
        ({"routes": "Ada,Bec,2,red,N\nBec,Cyr,2,red,Y\n"}, "row 1: .* could be a second colour"),
        ({"routes": "Ada,Bec,2,3\n"}, "columns 3 and 4 both hold numbers"),
        ({"routes": "Ada,Bec,two,3\n"}, "row 1: 'length' must be a number"),
        (
            {"routes": "from,to,length,color,color2\nAda,Bec,2,none,none\nBec,Cyr,2,red,\n"},
            "row 2: 'none' as the second colour could mean a second track or none",
        ),
        (
            {"routes": "from,to,length\nA,B,1\nB,A,1\nB,C,2\nC,B,3\nA,C,1\nC,A,1\n"},
            "row 4: every link is listed in both directions, but B–C differs",
        ),
        ({"cities": '{"Ada": [NaN, 1], "Bec": [1, 2]}'}, "entry 1: 'x' must be a number"),
        ({"cities": '{"Ada": [0, 1], "Bec": [1, 1e300]}'}, "entry 2: x and y must lie within"),
        ({"cities": "city,lat,lon\nAda,120,5\n"}, "row 2: lat 120 and lon 5 are not on the globe"),
        ({"cities": "city,x,y\nAda,1,5\nada,2,5\n"}, "row 3: 'Ada' has another position already"),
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


@pytest.mark.parametrize(
    ("text", "routes", "notice"),
    [
        ("from,to,length\nA,B,2\nB,A,2\nB,C,3\nC,B,3\n", 2, "in both directions, and counts once"),
        ("from,to,length\nA,B,2\nB,A,2\nB,C,3\n", 3, "and so played as double: A–B"),
        ("from,to,length\nA,B,2\nA,B,2\nB,C,3\nB,C,3\n", 4, "Every link is on two or more rows"),
        ("from,to,length\nA,B,2\nA,B,3\nB,C,3\n", 3, "of different lengths: A–B"),
        ("from,to,length,color\nA,B,2,red\nb,C,3,red\n", 2, "same city: 'b' as 'B'"),
        ("from,to,length,color\nA,B,2,red\nB,C,3,gren\n", 2, "a colour of its own: gren"),
        ("from,to,length,color\nA,B,2,red\nB,C,3,n/a\n", 2, "Rows without a colour (1)"),
        ("A,B,2,red,false\nB,C,3,blue,true\n", 2, "not used: column 5 (false, true)"),
        ("A,B,2,red,120,7,True,\nB,C,3,blue,80,9,False,\n", 2, "not used: column 5 (120, 80)"),
        *(
            (f"from,to,length,color,color2\nA,B,2,red,blue\nB,C,3,red,{none}\n", 3, "no second")
            for none in ("none", "NA", "n/a", "0", "–")
        ),
    ],
)
def test_what_is_merged_doubled_or_ignored_is_told(prepared, text, routes, notice):
    setup = prepared(routes=text)
    assert setup.rules.routes == routes
    assert notice in " ".join(setup.notices)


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
