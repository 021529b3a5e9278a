"""The page's server, asked as the page asks it."""

import io
import json
import socket
import tomllib

import openpyxl
import psutil
import pytest

import balance
from balance.decision.scorecard import scorecard
from tests.helpers import ROOT, estimate

TTR, CHANGED = "ticket-to-ride", "Your version"
RING = "from,to,length\n" + "".join(f"C{n},C{(n + 1) % 14},{2 + n % 3}\n" for n in range(14))


def level(shown, name, variant=CHANGED):
    place = [column["name"] for column in shown["key"]["columns"]].index(variant)
    return next(row for row in shown["key"]["rows"] if row["name"] == name)["entries"][place][
        "level"
    ]


def test_it_listens_on_loopback_and_answers_only_its_own_page(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert {c.laddr.ip for c in listening if c.status == "LISTEN"} == {"127.0.0.1"}
    assert server.send("GET", "/api/catalogue", Origin=server.origin)[0] == 200
    for headers in (
        {"X-Token": ""},
        {"X-Token": server.token[:-1]},
        {"X-Token": "é"},
        {"Host": f"example.org:{server.port}"},
        {"Origin": "http://example.org"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
    ):
        for method, path in (("GET", "/"), ("GET", "/api/catalogue"), ("POST", "/api/tabs")):
            assert server.send(method, path, {}, **headers)[0] == 403, (headers, path)
    assert server.send("POST", f"/api/tabs?token={server.token}", {}, **{"X-Token": ""})[0] == 403


def test_it_reads_and_writes_only_under_its_folder(server):
    outside = server.folder.parent
    (outside / "ring.csv").write_text(RING)
    (outside / "far.toml").write_text(f'game = "{TTR}"')
    (server.folder / "link.csv").symlink_to(outside / "ring.csv")
    (server.folder / "near.toml").write_text(f'game = "{TTR}"\n[rules]\nroutes = "../ring.csv"')
    balance.run("co-op", games=10, out=outside / "results", report=False)
    tab, before = server.open(TTR), sorted(outside.iterdir())
    for name in ("../ring.csv", str(outside / "ring.csv"), "link.csv", "../ring.csv#length=x"):
        for fields in (
            {"changes": {"routes": name}},
            {"rules": {"players.4.routes": name}},
            {"pins": {"a": {"players": {"4": {"routes": name}}}}},
            {"model": name},
        ):
            assert "lies outside the folder" in server.edit(tab, **fields)["problem"]
    server.edit(tab)
    for method, path, body in (
        ("POST", "tabs", {"start": "../far.toml"}),
        ("POST", "tabs", {"start": "near.toml"}),
        ("GET", "folder?path=../results", None),
        (
            "POST",
            f"tabs/{tab['tab']}/task",
            {"kind": "sweep", "sweep": {"routes": ["../ring.csv"]}},
        ),
        ("POST", f"tabs/{tab['tab']}/task", {"kind": "tune", "search": {"routes": ["link.csv"]}}),
    ):
        status, content = server.send(method, f"/api/{path}", body)
        assert (status, "lies outside the folder" in content["error"]) == (400, True)
    assert server.ask("POST", f"tabs/{tab['tab']}/study", {"name": "../up"}) == {"path": "up.toml"}
    dropped = server.ask("PUT", f"tabs/{tab['tab']}/files/routes?name=../../up.csv", RING.encode())
    assert dropped["draft"]["changes"]["routes"] == "uploads/up.csv"
    assert sorted(outside.iterdir()) == before


def test_nothing_from_the_page_runs_as_code(server):
    (server.folder / "code.py").write_text("open('ran', 'w')")
    (server.folder / "code.toml").write_text('game = "co-op"\nplugins = ["code.py"]')
    tab = server.open("co-op")
    for method, path, body, message in (
        ("POST", "tabs", {"start": "code.py"}, "unknown game"),
        ("POST", "tabs", {"start": "code.toml"}, "To allow that, run: balance serve code.toml"),
        ("PUT", f"tabs/{tab['tab']}/draft", tab["draft"] | {"plugins": ["code.py"]}, "plugins"),
        ("PUT", f"tabs/{tab['tab']}/files/trees?name=a.py", b"1", "name ends in .csv"),
        ("PUT", f"tabs/{tab['tab']}/files/trees?name=a.csv", b"1" * 5_000_001, "limit of 5 MB"),
    ):
        assert message in server.send(method, f"/api/{path}", body)[1]["error"]
    assert not (server.folder / "ran").exists()


def test_the_saved_study_gives_the_same_numbers_answer_and_scorecard(server, monkeypatch):
    changes = {"trains": 30, "tickets.Denver–El Paso.points": 9, "extra_cards": [0, 0, 2]}
    tab = server.open(TTR, players=3, seed=5)
    server.final(tab)  # so that the baseline's games are taken over
    tab = server.edit(tab, changes=changes, pins={"short": {"trains": 20}})
    shown = server.final(tab)
    path = server.ask("POST", f"tabs/{tab['tab']}/study", {"name": "same"})["path"]
    monkeypatch.chdir(server.folder)
    results = balance.run(path)
    for cell in results.view.cells:
        for name, of in (("seat_win", "1"), ("rounds", "")):
            assert level(shown, f"{name}.{of}".strip("."), cell.variant) == str(cell.get(name, of))
    assert [cell.variant for cell in results.view.cells] == ["baseline", CHANGED, "short"]
    assert " ".join(shown["verdict"]["answer"]) == results.answer
    for card, variant in (("scorecard", "baseline"), ("changed", CHANGED)):
        expected = scorecard(results.decision.table, variant)
        assert [row["text"] for row in shown["verdict"][card]] == [score.text for score in expected]
    assert shown["verdict"]["changed"] != shown["verdict"]["scorecard"]
    assert results.document.answer[-1] in server.ask("GET", f"tabs/{tab['tab']}/report").decode()
    workbook = server.ask("GET", f"tabs/{tab['tab']}/workbook")
    assert len(openpyxl.load_workbook(io.BytesIO(workbook)).sheetnames) > 2


def test_it_replaces_no_study_but_its_own(server):
    (server.folder / "mine.toml").write_text("# mine")
    path = f"/api/tabs/{server.open('co-op')['tab']}/study"
    assert (
        "mine.toml was not written by balance"
        in server.send("POST", path, {"name": "mine"})[1]["error"]
    )
    assert [server.send("POST", path, {"name": "again"})[0] for _ in range(2)] == [200, 200]
    assert (server.folder / "mine.toml").read_text() == "# mine"


def test_intervals_narrow_and_the_verdict_waits_for_the_planned_games(server):
    states = server.watch(server.open(TTR, games=30_000, changes={"trains": 44}))
    shown = [state["shown"] for state in states if state["shown"]]
    assert all(one["verdict"] is None for one in shown if one["games"] < 30_000)
    assert shown[-1]["verdict"]["answer"]
    seats = (one["charts"][0]["panels"][0] for one in (shown[0], shown[-1]))
    first, last = (panel["series"][1]["points"][0] for panel in seats)
    assert first["high"] - first["low"] > last["high"] - last["low"]
    assert "verdict" not in json.dumps(shown[0]["charts"])


def test_fifty_changes_leave_one_run_and_another_tab_alone(server):
    other = server.open(TTR, changes={"trains": 25})
    expected, tab = server.final(other), server.open(TTR, games=1_000_000)
    process = psutil.Process(server.process.pid)
    for trains in range(50):
        last = server.edit(tab, changes={"trains": 20 + trains})
    live = server.watch(last, lambda live: live["shown"] and live["runs_going"] == 1)[-1]
    assert live["run"] == last["run"] == tab["run"] + 50
    assert float(level(live["shown"], "rounds").split()[0]) > 50  # 69 trains
    assert process.num_threads() < 60
    server.ask("DELETE", f"tabs/{tab['tab']}")
    assert server.final(other) == expected


def test_an_illegal_setting_is_named_and_the_last_good_run_stays(server):
    good = server.open(TTR, changes={"trains": 30})
    shown = server.final(good)
    for fields, problem in (
        ({"changes": {"trains": 2}}, "end_trains (2) must be below trains (2)"),
        ({"changes": {"trains": "many"}}, 'trains: "many" is not a number (1 to 250)'),
        ({"changes": {"trains": None}}, "trains: needs a value"),
        ({"games": 10**8}, "games: the page plays 2,000,000 at most; balance run has more"),
        ({"bots": []}, "bots: the list is empty"),
    ):
        bad = server.edit(good, **fields)
        assert (bad["problem"], bad["run"]) == (problem, good["run"])
    assert server.final(good) == shown


def test_a_dropped_map_gets_tickets_and_its_faults_their_row(server):
    tab = server.open(TTR, players=2, changes={"trains": 12, "routes.Denver–Omaha.length": 5})
    path = f"tabs/{tab['tab']}/files/routes?name=ring.csv"
    dropped = server.ask("PUT", path, RING.encode("utf-16"))
    assert dropped["problem"] == ""
    assert any("were drafted" in notice for notice in dropped["notices"])
    assert len(dropped["form"]["files"][0]["rows"]) == 14
    assert server.final(dropped)["games"] == 600
    broken = server.ask("PUT", path, RING.replace("C3,C4,2", "C3,C4,two").encode())
    assert "uploads/ring-2.csv, row 5: 'length' must be a number" in broken["problem"]


def test_a_study_brings_its_files_variants_and_levers(server):
    (server.folder / "deep").mkdir()
    (server.folder / "deep/ring.csv").write_text(RING)
    (server.folder / "deep/s.toml").write_text(
        f'game = "{TTR}"\nplayers = [2, 3]\nprecision = 0.01\n'
        '[rules]\nroutes = "ring.csv"\nplayers.2.trains = 15\n'
        "[variants.few]\nlocomotives = 3\n[sweep]\ncards_drawn = [1, 3]\n"
    )
    assert "deep/s.toml" in server.ask("GET", "catalogue")["studies"]
    tab = server.open("deep/s.toml")
    assert tab["form"]["levers"][:3] == ["cards_drawn", "locomotives", "trains"]
    path = server.ask("POST", f"tabs/{tab['tab']}/study", {"name": "flat"})["path"]
    keys = tomllib.loads((server.folder / path).read_text(encoding="utf-8"))
    assert keys["rules"] == {"routes": "deep/ring.csv", "trains": 15}
    assert (keys["variants"], keys["players"]) == ({"few": {"locomotives": 3}}, 2)


def finished_task(server, tab, order):
    server.ask("POST", f"tabs/{tab['tab']}/task", order)
    task = server.watch(tab, lambda live: not live["task"]["status"]["is_running"])[-1]["task"]
    assert not task["status"]["error"]
    return task


def test_a_tuning_suggests_a_change_and_leaves_a_folder(server):
    tab = server.open("co-op", games=3000, players=2)
    order = {"targets": {"success": {"min": 0.88}}, "search": {"ravens": {"min": 3, "max": 9}}}
    task = finished_task(server, tab, {"kind": "tune", "trials": 7, **order})
    changed = server.final(server.edit(tab, **task["suggestion"]))
    assert float(level(changed, "success").split("%")[0]) > 87
    assert task["folder"] in server.ask("GET", "catalogue")["folders"]
    assert server.ask("GET", f"folder?path={task['folder']}")["answer"] == task["verdict"]["answer"]
    assert estimate(balance.load(server.folder / task["folder"]), "success").n >= 3000


def test_a_pricing_suggests_cells(server):
    tab = server.open("duel", games=2000, changes={"heroes.Knight.health": 30})
    task = finished_task(
        server, tab, {"kind": "price", "price": {"table": "heroes", "column": "health"}}
    )
    assert task["suggestion"]["changes"]["heroes.Knight.health"] < 30
    assert server.edit(tab, **task["suggestion"])["problem"] == ""


@pytest.mark.slow
def test_a_training_can_be_stopped_and_its_bot_seated(server):
    tab = server.open("draft", players=3)
    server.ask("POST", f"tabs/{tab['tab']}/task", {"kind": "learn", "learn": {"effort": 500}})
    server.watch(tab, lambda live: live["task"]["status"]["text"].startswith("Training the"))
    server.ask("DELETE", f"tabs/{tab['tab']}/task")
    stopped = server.watch(tab, lambda live: not live["task"]["status"]["is_running"])[-1]["task"]
    assert (stopped["status"]["error"], "verdict" in stopped) == ("", False)
    task = finished_task(server, tab, {"kind": "learn", "learn": {"effort": 0.002}})
    seated = server.edit(tab, **task["suggestion"])
    assert "played by learned" in server.final(seated)["verdict"]["subtitle"]


@pytest.mark.slow
def test_a_named_plugin_plays_and_a_restart_loses_no_edit(own_server, tmp_path):
    (tmp_path / "pig.py").write_bytes((ROOT / "examples/pig.py").read_bytes())
    server = own_server("pig.py")
    tab = server.edit(
        server.ask("POST", "tabs", {}), games=500, panel=False, changes={"target": 30}
    )
    shown = server.final(tab)
    illegal = server.edit(tab, changes={"target": -1})
    server.stop()
    server.start()
    again = server.ask("POST", "tabs", {})
    assert (again["draft"], again["problem"]) == (illegal["draft"], illegal["problem"])
    assert server.final(server.edit(again, changes={"target": 30})) == shown


def test_a_taken_port_and_a_study_elsewhere_are_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1], "--no-browser")
    assert (done.exit_code, "cannot listen on port" in done.stderr) == (2, True)
    assert "lies outside the folder" in cli("serve", ROOT / "configs/demo.toml").stderr
