"""Versions, tables and saving, without any game being played."""

import io
import shutil
import tomllib
from pathlib import Path

import openpyxl
import pytest

from balance.games import game_names, template_names
from balance.study import load_study
from balance.web.studies import source_of, study_of
from tests.web.desk import ring

TTR = "ticket-to-ride"
STORED = Path(__file__).with_name("stored-0.1")


def faults(desk, name):
    return [(f["row"], f["column"], list(f["texts"])) for f in desk.view(name)["faults"]]


def assert_same_rules(one, other):
    assert one.setup.rules.raw.tobytes() == other.setup.rules.raw.tobytes()


@pytest.mark.parametrize("game", [*game_names(), *template_names()])
def test_every_table_plays_the_same_when_it_is_dropped_again(desk_for, game):
    desk = desk_for(game)
    own = desk.played
    files = {
        f"my-{view['table']['file']}": desk.ask("GET", f"~/versions/1/tables/{view['name']}")
        for view in desk.shown["tables"]
    }
    assert desk.drop(files)["version"] == 2
    assert_same_rules(desk.played, own)


def test_the_drafts_of_the_release_open_whole(desk_for):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    desk = desk_for("co-op")
    drafts = {draft["start"]: draft["name"] for draft in desk.ask("GET", "catalogue")["drafts"]}
    desk.open(resumed=drafts[TTR])
    seating = desk.shown["values"]["seating"]
    assert [seating[key] for key in ("players", "games", "seed", "panel")] == [2, 600, 7, False]
    assert (desk.rows("routes")[0], desk.shown["values"]["others"]) == (["C0", "C1", "5"], {})
    files = {"routes": "uploads/ring.csv", "tickets": "uploads/drafted-tickets.csv"}
    variants = {
        "Your version": files | {"routes.C0–C1.length": 5, "start_cards": 6},
        "rich Denver": {"tickets.Denver–El Paso.points": 9, "extra_cards": [0, 2]},
    }
    study = load_study(TTR, {"players": 2, "rules": {"trains": 12}, "variants": variants})
    for played, meant in zip(desk.plan.comparison.cells, study.cells, strict=True):
        assert played.variant == meant.variant
        assert_same_rules(played, meant)
    desk.open(resumed=drafts["draft"])
    assert (desk.rows("cards")[1][2], faults(desk, "cards")) == ("3", [(2, 2, ["4", "0"])])
    for file in STORED.rglob("*.*n"):
        assert file.read_bytes() == file.relative_to(STORED).read_bytes()


def test_all_faults_of_dropped_files_are_in_their_cells(desk_for):
    desk = desk_for(TTR)
    routes = "Von;Nach;Size\nDenver;Omaha;two\nOmaha;Helena;44\nReno;Reno;2\nHelena;Denver;2,5\n"
    desk.drop({"a.csv": routes, "b.csv": "from,to,points\nDenvr,Omha,4\nHelena,Omaha,x\n"})
    assert desk.view("routes")["faults"][0]["choices"] == [[2, "length"]]
    assert "#" not in desk.shown["problem"]["text"]
    desk.change("routes", chosen={2: "length"})
    assert faults(desk, "routes") == [(0, 2, ["2"]), (1, 2, ["12"]), (2, 0, []), (3, 2, ["2", "3"])]
    assert faults(desk, "tickets") == [(0, 0, ["Denver"]), (0, 1, ["Omaha"]), (1, 2, [])]


def test_a_file_that_is_dropped_again_keeps_the_choice_of_its_columns(desk_for):
    desk = desk_for(TTR)
    assert desk.drop({"map.csv": ring(header="from,to,Size")})["problem"]
    refusal = desk.send("POST", "~/seat", json={"version": 2, "seat": 1, "deal": 0}).json["error"]
    assert refusal.startswith("Version 2 cannot be played. The routes")
    desk.change("routes", chosen={2: "length"})
    desk.drop({"map.csv": ring(cities=15, header="from,to,Size")})
    assert len(desk.played.setup.facts["routes"]) == 15


def test_a_fault_does_not_spread_to_sound_rows(desk_for):
    desk = desk_for("taschkent")
    desk.write("regions", 1, 2, "1 3 five")
    assert faults(desk, "regions") == [(1, 2, [])]


def test_a_city_that_may_be_misspelt_gets_its_suggestion(desk_for):
    desk = desk_for(TTR)
    desk.write("routes", 1, 0, "Atlnta")
    (doubt,) = desk.view("routes")["doubts"][:1]
    assert (doubt["row"], doubt["column"], doubt["texts"]) == (1, 0, ["Atlanta"])
    assert len(desk.played.setup.facts["tickets"]) == 30


def test_a_new_map_deals_with_the_tickets_and_cities_of_the_old_one(desk_for):
    desk = desk_for(TTR)
    usa = desk.ask("GET", "~/versions/1/tables/routes").decode()
    desk.write("tickets", 0, 2, "30")
    desk.drop({"less.csv": "\n".join(line for line in usa.split("\n") if "Miami" not in line)})
    facts = desk.played.setup.facts
    assert (desk.rows("tickets")[0][2], len(facts["tickets"]), len(facts["positions"])) == (
        "30",
        27,
        35,
    )
    desk.drop({"small.csv": ring("C", 5)})
    assert desk.played.parameters.start_tickets == 2
    desk.drop({"ring.csv": ring("D").encode("utf-16")})
    assert {row[0][0] for row in desk.rows("tickets")} == {"D"}
    assert (desk.played.parameters.start_tickets, desk.rows("cities")) == (3, [])
    assert desk.edit("revert", name="routes")["version"] == 1


def test_a_workbook_brings_all_its_tables_and_takes_their_edits_back(desk_for):
    book, desk = openpyxl.Workbook(), desk_for(TTR)
    book.active.append(["Notes for the printer"])
    for title, header in (("Goals", "from,to,points"), ("Board", "from,to,length")):
        sheet = book.create_sheet(title)
        for line in ring(cities=15, header=header).split():
            sheet.append(line.split(","))
    book.save(content := io.BytesIO())
    assert desk.drop({"game.xlsx": content.getvalue()})["dropped"] == ["routes", "tickets"]
    desk.write("routes", 0, 2, "6")
    version = desk.write("tickets", 0, 2, "9")["version"]
    new = desk.ask("GET", f"~/versions/{version}/tables/routes")
    book = openpyxl.load_workbook(io.BytesIO(new))
    assert (book["Board"]["C2"].value, book["Goals"]["C2"].value, len(book.sheetnames)) == (6, 9, 3)


def test_a_study_brings_its_files_variants_and_levers(desk_for):
    Path("deep").mkdir()
    Path("deep/ring.csv").write_text(ring(header="from,to,Size"))
    Path("deep/s.toml").write_text(
        f'game = "{TTR}"\nplayers = [2, 3]\nprecision = 0.01\n[rules]\n"extra_cards.2" = 1\n'
        'routes = "ring.csv#length=Size"\nplayers.2.trains = 15\n'
        "[variants.few]\nlocomotives = 3\n[sweep]\ncards_drawn = [1, 3]\n"
    )
    desk, study = desk_for("deep/s.toml"), load_study("deep/s.toml")
    assert desk.shown["form"]["levers"][:3] == ["cards_drawn", "locomotives", "trains"]
    assert (desk.rows("tickets"), desk.shown["values"]["rules"]["trains"]) == ([], 15)
    assert_same_rules(desk.played, study.cells[0])
    desk.ask("POST", "~/study", json={"name": "flat"})
    keys = tomllib.loads(Path("flat.toml").read_text(encoding="utf-8"))
    assert (keys["rules"]["routes"], keys["players"]) == ("deep/ring.csv#length=Size", 2)
    assert keys["variants"] == {"few": {"locomotives": 3}}
    desk.set("players", 3)
    assert_same_rules(desk.played, study.cells[1])
    Path("deep/s.toml").write_text(f'game = "{TTR}"\n[rules]\ntrains = 20')
    desk.open(resumed=desk.shown["tab"])
    assert desk.played.parameters.trains == 20
    assert desk.edit("undo")["values"]["seating"]["players"] == 3


def test_a_setting_that_no_cell_can_hold_is_listed_and_played(desk_for):
    Path("map.csv").write_text("from,to,length,color,color2\nA,B,2,red,blue\nB,C,3,red,\n")
    key = "routes.A–B (red).length"
    Path("s.toml").write_text(f'game = "{TTR}"\n[rules]\nroutes = "map.csv"\n"{key}" = 4', "utf-8")
    desk = desk_for("s.toml")
    assert desk.shown["values"]["others"] == {key: 4}
    assert_same_rules(desk.played, load_study("s.toml").cells[0])
    assert desk.edit("revert", name=key)["values"]["others"] == {}


def test_a_problem_names_the_control_at_fault_in_the_pages_words(desk_for):
    desk = desk_for(TTR)
    for name, value, text in (
        ("trains", 2, "End trains (2) must be below trains (2)."),
        ("start_cards", "many", 'Start cards: "many" is not a number (0 to 30).'),
        ("games", 10**8, "Games: the page plays 2,000,000 at most; balance run has more."),
        ("bots", [], "Bots: the list is empty."),
        ("bots", ["planer"], "Bots: unknown bot 'planer'. Did you mean 'planner'?"),
    ):
        desk.set(name, value)
        problem = desk.set("locomotives", 13)["problem"]
        assert (problem["text"], problem["controls"]) == (text, [name])
        desk.edit("go to", version=1)


def test_a_pin_of_the_present_version_is_no_further_variant(desk_for):
    desk = desk_for(TTR)
    for trains in (30, 31):
        run = desk.set("trains", trains)["run"]
        assert desk.edit("pin", name="short")["run"] == run + (trains == 31)  # 30 is left out
    assert desk.shown["pins"] == [["short", 3]]
    assert desk.shown["notes"] == ["The pin “short” has moved here from version 2."]
    desk.edit("undo")
    assert desk.plan.numbers == {"baseline": 1, "Your version": 3, "short": 2}


@pytest.mark.parametrize(("game", "rule"), [(TTR, "start_tickets"), ("draft", "hand_size")])
def test_a_sweeps_own_values_can_all_be_played(desk_for, game, rule):
    desk = desk_for(game)
    values = desk.ask("GET", f"~/sweep/{rule}")["values"]
    source = source_of(desk.plan.start, desk.plan.version, {}, sweep={rule: values})
    assert len(study_of(source).cells) > 3


def test_a_study_is_read_again_only_if_another_has_changed_it(desk_for):
    (study := Path("mine.toml")).write_text('game = "co-op"')
    desk = desk_for("mine.toml")
    desk.write("trees", 0, 1, "6")
    desk.ask("POST", "~/study", json={"name": "mine", "may_replace": True})
    assert desk.ask("POST", "~/refresh")["titles"] == desk.shown["titles"]
    study.write_text("game = ")
    assert "mine.toml" in desk.set("ravens", 7)["problem"]["text"]
    study.write_text('game = "co-op"\nrules.ravens = 3')
    assert desk.ask("POST", "~/refresh")["values"]["rules"]["ravens"] == 3
    assert desk.edit("undo")["values"]["rules"]["ravens"] == 7


def test_a_save_knows_its_own_earlier_file_and_names_its_tables(desk_for):
    desk = desk_for("draft")
    desk.write("cards", 1, 2, "3")
    assert desk.view("cards")["changes"] == ["Mill's cost 2 → 3"]
    desk.ask("POST", "~/study", json={"name": "one"})
    assert [path.name for path in Path("tables").iterdir()] == ["one-v2-cards.csv"]
    desk.write("cards", 1, 2, "4")
    for what in ("your save of version 2", "something else"):
        assert what in desk.send("POST", "~/study", json={"name": "one"}).json["error"]
        Path("one.toml").write_text("# mine")


def test_a_twin_shows_beside_other_faults_and_a_lone_gap_is_only_a_doubt(desk_for):
    desk = desk_for("draft")
    desk.drop({"a.csv": "card,copies,cost\n,40,1\nMill,40,1\nMill,40,2\nInn,-2,1\n"})
    found = [(fault["row"], fault["texts"]) for fault in desk.view("cards")["faults"]]
    assert found == [(0, []), (2, []), (3, ["2", "0"])]
    desk.drop({"b.csv": "card,copies,cost,points\nHut,40,1,\nMill,40,,\nInn,40,2,1\n"})
    doubts = [(d["row"], d["column"]) for d in desk.view("cards")["doubts"] if d["column"]]
    assert (doubts, desk.shown["problem"]) == ([(1, 2)], None)


def test_a_refused_task_writes_no_file(desk_for):
    order = {"kind": "sweep", "version": 1, "sweep": {"start_cards": [4, 99]}}
    refusal = desk_for(TTR).send("POST", "~/task", json=order).json["error"]
    assert ("start cards: 99 is out of range" in refusal, [*Path().glob("*.toml")]) == (True, [])


def test_only_what_can_work_is_offered(desk_for):
    orchard, duel = desk_for("co-op"), desk_for("duel")
    assert (orchard.view("trees")["priced"], duel.view("heroes")["priced"][0]) == ([], "health")
    assert ["closest" in desk.shown["form"]["picks"] for desk in (orchard, duel)] == [False, True]


def test_the_bots_follow_edited_buy_lists(desk_for):
    desk = desk_for("deck-builder")
    row = desk.rows("buy_lists").index(["curious", "Large estate", "", "15", "", ""])
    desk.write("buy_lists", row, 3, "9")
    study = desk.plan.comparison
    digests = {
        study.simulator.bot_digest(study.bots["curious"], c.setup.rules) for c in study.cells
    }
    assert len(digests) == 2
    desk.write("cards", 5, 0, "Huge estate")
    assert faults(desk, "buy_lists") == [(row, 1, ["Huge estate"])]


def test_an_edit_that_is_sent_twice_is_made_once(desk_for):
    desk = desk_for(TTR)
    desk.set("trains", 30)
    desk.set("trains", 31)
    assert [desk.edit("undo", id="again")["version"] for _ in range(2)] == [2, 2]


def test_two_servers_on_one_draft_lose_no_edit(desk_for):
    one = desk_for(TTR)
    other = desk_for(resumed=one.shown["tab"])
    one.set("trains", 30)
    other.set("trains", 31)
    abouts = {draft["about"] for draft in one.ask("GET", "catalogue")["drafts"]}
    assert abouts == {"version 2, Trains 30", "version 2, Trains 31"}


def test_it_reads_and_writes_only_under_its_folder(desk_for, tmp_path):
    (tmp_path / "ring.csv").write_text(ring())
    (tmp_path / "far.toml").write_text(f'game = "{TTR}"')
    Path("link.csv").symlink_to(tmp_path / "ring.csv")
    Path("near.toml").write_text(f'game = "{TTR}"\n[rules]\nroutes = "../ring.csv"')
    desk, before = desk_for("near.toml"), sorted(tmp_path.iterdir())
    assert "lies outside the folder" in desk.shown["problem"]["text"]
    desk.open(start=TTR)
    for name in ("../ring.csv", str(tmp_path / "ring.csv"), "link.csv", "../ring.csv#length=x"):
        for fields in (
            {"changes": {"routes": name}},
            {"changes": {"players.4.routes": name}},
            {"model": name},
        ):
            shown = desk.edit("suggestion", version=1, what="", **fields)
            assert "lies outside the folder" in shown["problem"]["text"]
            assert len(desk.rows("routes")) == 100
    for method, path, body in (
        ("POST", "tabs", {"start": "../far.toml"}),
        ("GET", "folder?path=..", None),
        ("POST", "~/task", {"kind": "sweep", "version": 1, "sweep": {"routes": ["../ring.csv"]}}),
        ("POST", "~/task", {"kind": "tune", "version": 1, "search": {"routes": ["link.csv"]}}),
    ):
        assert "lies outside the folder" in desk.send(method, path, json=body).json["error"]
    desk.open(start=TTR, resumed="../../../up")
    assert desk.ask("POST", "~/study", json={"name": "../up"}) == {"path": "up.toml"}
    desk.drop({"../../up.csv": ring()})
    assert sorted(tmp_path.iterdir()) == before


def test_nothing_from_the_page_runs_as_code(desk_for):
    Path("code.py").write_text("open('ran', 'w')")
    Path("code.toml").write_text('game = "co-op"\nplugins = ["code.py"]')
    desk, plugins = desk_for("co-op"), {"id": "", "kind": "seating", "name": "plugins", "value": ""}
    for path, body, message in (
        ("tabs", {"json": {"start": "code.py"}}, "unknown game"),
        ("tabs", {"json": {"start": "code.toml"}}, "To allow that, run: balance serve code.toml"),
        ("~/edits", {"json": plugins}, 'not "plugins"'),
        ("~/files", {"data": {"files": (io.BytesIO(b"1"), "a.py")}}, "name ends in .csv"),
        ("~/files", {"data": {"files": (io.BytesIO(b"1" * 5_000_001), "a.csv")}}, "limit of 5 MB"),
    ):
        assert message in desk.send("POST", path, **body).json["error"]
    assert not Path("ran").exists()
