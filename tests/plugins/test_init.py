import itertools
import re
from pathlib import Path

import openpyxl
import pytest

import balance
from balance.engine import Match
from balance.engine.playing.simulator import Simulator
from balance.games import find_game, game_names
from balance.games.ticket_to_ride.audit import bottlenecks, shortest_paths
from balance.study import load_study
from tests.helpers import new_match, play

TTR = "ticket-to-ride"
RING = [("Von", "Nach", "Länge"), *((f"c{n}", f"c{(n + 1) % 12}", 1 + n % 4) for n in range(12))]


def write_csv(name, rows):
    Path(name).write_text("".join(";".join(map(str, row)) + "\n" for row in rows), "utf-8")


@pytest.mark.parametrize("name", game_names())
def test_a_new_study_is_the_built_in_game_and_its_comments_are_true(cli, name):
    assert cli("init", name, "new").exit_code == cli("init", name, "new").exit_code == 0
    usual = load_study(name).cells[0].setup
    assert load_study("new/study.toml").cells[0].setup.rules == usual.rules
    text = Path("new/study.toml").read_text("utf-8")
    Path("new/study.toml").write_text(re.sub(r"(?m)^# (\[|[\w.]+ = )", r"\1", text), "utf-8")
    uncommented = load_study("new/study.toml")
    assert (uncommented.cells[0].setup.rules == usual.rules, len(uncommented.cells)) == (True, 5)
    assert "study.toml exists already" in cli("init", name, "new").stderr


@pytest.mark.parametrize("name", game_names())
def test_the_code_as_a_plugin_plays_the_same_game(cli, name):
    cli("init", name, "new", "--code")
    study, bots = load_study("new/study.toml", {"players": 2}), ["planner", "greedy"]
    game, setup = study.game, study.cells[0].setup
    assert (game.name, game.apply is find_game(name).apply) == (f"my-{name}", False)
    simulator = Simulator(game)
    batch = simulator.batch(setup.rules, [list(map(game.player, bots))], 1, range(1), traced=True)
    compiled = play(find_game(name), bots, 1, traced=True)
    assert simulator.play(batch, interpreted=True).moves == compiled.moves
    assert (batch.seats == compiled.seats).all()
    assert game.narrator(setup).opening(Match(game, setup).state)


def test_a_map_without_tickets_gets_a_deck(cli):
    write_csv("ring.csv", RING)
    assert "20 were drafted" in cli("init", TTR, "new", "--from", "ring.csv").stdout
    facts = load_study("new/study.toml", {"players": 5}).cells[0].setup.facts
    assert shortest_paths(facts).tolist() == [points for *_, points in facts["tickets"]]
    assert {city for ticket in facts["tickets"] for city in ticket[:2]} == set(range(12))
    assert cli("run", "new/study.toml", "--games", 20).exit_code == 0


def test_a_workbook_and_several_files(cli):
    tickets = [("from", "to", "points"), *((f"c{n}", f"C{n + 3}", 7) for n in range(6))]
    book = openpyxl.Workbook()
    book.active.append(["My notes"])
    for title, rows in (("Tickets", tickets), ("Strecken", RING)):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("map.xlsx")
    write_csv("ring.csv", RING)
    write_csv("tickets.csv", tickets)
    assert "each player is dealt 1" in cli("init", TTR, "a", "--from", "map.xlsx").stdout
    cli("init", TTR, "b", "--from", "tickets.csv", "--from", "ring.csv")
    one, other = (load_study(f"{name}/study.toml").cells[0] for name in "ab")
    assert (one.parameters.tickets.name, one.setup.rules.tickets) == ("map.xlsx#Tickets", 6)
    assert one.setup.rules == other.setup.rules
    write_csv("tickets.csv", [*tickets, ("c1", "c111", 3)])
    assert (
        "row 8: unknown city 'c111'"
        in cli("init", TTR, "c", "--from", "ring.csv", "--from", "tickets.csv").stderr
    )
    assert "has no column 'length'" in cli("init", TTR, "c", "--from", "tickets.csv").stderr
    assert not Path("c").exists()


def test_files_without_headers_get_their_roles_by_name_or_are_refused(cli):
    routes, tickets = [("A", "B", 2), ("B", "C", 3)], [("A", "C", 5), ("A", "B", 2)]
    for name, rows in (("routes", routes), ("tickets", tickets), ("a", routes), ("b", tickets)):
        write_csv(f"{name}.txt", rows)
    told = "Read routes.txt as the routes: 3 cities, 2 routes and 5 spaces.\n"
    told += "Read tickets.txt as the tickets: 2 tickets worth 7 points.\n"
    for one, other in itertools.permutations(["routes.txt", "tickets.txt"]):
        assert cli("init", TTR, "new", "--from", one, "--from", other).stdout.startswith(told)
    assert cli("run", "new/study.toml", "--games", 5, "--no-report").stderr.startswith(told)
    refusal = cli("init", TTR, "x", "--from", "b.txt", "--from", "a.txt").stderr
    assert "a.txt or b.txt could be the routes" in refusal
    assert "--from routes=a.txt" in refusal
    assert (
        "b.txt as the tickets"
        in cli("init", TTR, "x", "--from", "b.txt", "--from", "routes=a.txt").stdout
    )


def test_the_order_of_files_with_further_columns_does_not_matter(cli):
    write_csv("1.csv", [("From", "To", "Points", "Length"), ("c0", "c5", 9, "long")])
    write_csv("2.csv", RING)
    write_csv("3.csv", [("Name", "Routes", "X", "Y"), *((f"c{n}", 2, n, n * n) for n in range(12))])
    outputs = {
        cli("init", TTR, "new", *(word for n in order for word in ("--from", f"{n}.csv"))).stdout
        for order in itertools.permutations("123")
    }
    (output,) = outputs
    assert "1.csv: Columns that are not used: 'Length' (long)." in output
    assert "Read 3.csv as the cities: 12 positions." in output


def test_the_audit_of_the_usa():
    results = balance.run(TTR, games=50)
    (audit,) = (section for section in results.document.sections if section.title == "Map audit")
    assert audit.blocks[0].startswith(
        "Tickets that pay more than their shortest path: 5 of 30. That pay less: 0"
    )
    assert ["New York–Seattle", "22", "20", "+2"] in audit.blocks[1].rows
    assert (
        audit.blocks[2]
        == "Cities on no ticket: Charleston, Las Vegas, Omaha, Raleigh, Saint Louis and Washington."
    )


def test_bottlenecks_and_idle_routes(cli):
    write_csv("map.csv", [*RING, ("c0", "spur", 2), ("c1", "far", 12), ("x", "y", 1)])
    write_csv("tickets.csv", [("from", "to", "points"), ("spur", "c1", 3), ("c0", "x", 5)])
    rules = {
        "routes": "map.csv",
        "tickets": "tickets.csv",
        "trains": 10,
        "start_tickets": 1,
        "start_tickets_kept": 1,
    }
    facts = new_match(find_game(TTR), 2, **rules).setup.facts
    found = {
        tuple(facts["cities"][c] for c in b.ends): (b.splits_map, b.cut_off, b.detour)
        for b in bottlenecks(facts)
    }
    splitting = {
        ("c0", "spur"): (True, 1, 0),
        ("c1", "far"): (True, 0, 0),
        ("x", "y"): (True, 0, 0),
    }
    assert found == splitting | {("c0", "c1"): (False, 0, 28)}
    findings = " ".join(balance.run(TTR, players=2, games=1000, rules=rules).findings)
    assert "No way joins the cities of “c0–x”" in findings
    assert re.search("Hardly used.*“c1–far”", findings)


def test_a_map_at_the_limits_plays(cli):
    links = [(n, (n + step) % 100) for step in (1, 9, 23) for n in range(100)][:256]
    colors = itertools.cycle("abcdefghx")
    write_csv(
        "map.csv",
        [
            ("from", "to", "length", "color"),
            *((f"c{a}", f"c{b}", 1 + a % 12, next(colors)) for a, b in links),
        ],
    )
    write_csv(
        "tickets.csv",
        [
            ("from", "to", "points"),
            *((f"c{n % 100}", f"c{(n + 11 + n // 100) % 100}", 15) for n in range(128)),
        ],
    )
    rules = {"routes": "map.csv", "tickets": "tickets.csv", "trains": 120}
    results = balance.run(
        TTR, players=5, bots=["planner", "random"], games=60, rules=rules, out="o"
    )
    assert results.games.finished.all()
    assert results.seats.query("bot == 'planner'").tickets_completed.mean() > 2
    assert "12 scores 33" in Path("o/report.md").read_text("utf-8")
