"""The page's server, asked as the page asks it."""

import io
import json
import re
import shlex
import socket

import openpyxl
import psutil
import pytest

import balance
from tests.helpers import ROOT, estimate

TTR, CHANGED = "ticket-to-ride", "Your version"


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


def test_the_saved_study_and_the_downloads_give_what_the_page_shows(server, monkeypatch, cli):
    tab = server.edit(server.open(TTR, {"trains": 20}, players=3, seed=5), "pin", name="short")
    server.final(tab)  # so that the baseline's games are taken over
    changes = {"trains": 30, "tickets.Denver–El Paso.points": 9, "extra_cards": [0, 0, 2]}
    tab = server.edit(tab, "suggestion", version=tab["version"], what="", changes=changes)
    shown, version = server.final(tab), tab["version"]
    path = server.ask("POST", f"tabs/{tab['tab']}/study", {"name": "same"})["path"]
    monkeypatch.chdir(server.folder)
    cells = balance.run(path, report=False).view.cells
    assert [cell.variant for cell in cells] == ["baseline", CHANGED, "short"]
    for cell in cells:
        for name, of in (("seat_win", "1"), ("rounds", "")):
            assert level(shown, f"{name}.{of}".strip("."), cell.variant) == str(cell.get(name, of))

    own = balance.run(TTR, players=3, seed=5, games=600, rules=changes, remedy=False)
    assert (shown["version"], " ".join(shown["verdict"]["answer"])) == (version, own.answer)
    assert [row["text"] for row in shown["verdict"]["scorecard"]] == list(own.scorecard["text"])
    workbook = server.ask("GET", f"tabs/{tab['tab']}/runs/{tab['run']}/workbook")
    title, _, answer, *_ = openpyxl.load_workbook(io.BytesIO(workbook))["Answer"]["A"][1:]
    assert (title.value.endswith(f"(version {version})"), answer.value) == (
        True,
        own.document.answer[0],
    )
    report = server.ask("GET", f"tabs/{tab['tab']}/runs/{tab['run']}/report").decode()
    assert level(shown, "rounds", "short").split()[0] in report
    repeat, replay = (
        re.search(f"balance ({verb} [^<\n]*)", report)[1] for verb in ("run", "replay")
    )
    assert cli(*shlex.split(repeat), "--no-report").exit_code == 0
    assert str(estimate(balance.load(f"reports/same-v{version}"), "rounds").estimate) == str(
        estimate(own, "rounds").estimate
    )
    assert cli(*shlex.split(replay)).exit_code == 0


def test_intervals_narrow_and_the_verdict_waits_for_the_planned_games(server):
    states = server.watch(server.open(TTR, {"trains": 44}, games=30_000))
    shown = [state["shown"] for state in states if state["shown"]]
    assert all(one["verdict"] is None for one in shown if one["games"] < 30_000)
    assert shown[-1]["verdict"]["answer"]
    seats = (one["charts"][0]["panels"][0] for one in (shown[0], shown[-1]))
    first, last = (panel["series"][1]["points"][0] for panel in seats)
    assert first["high"] - first["low"] > last["high"] - last["low"]
    assert "verdict" not in json.dumps(shown[0]["charts"])


def test_fifty_changes_leave_one_run_and_another_tab_alone(server):
    other = server.open(TTR, {"trains": 25})
    expected, tab = server.final(other), server.open(TTR, games=1_000_000)
    process = psutil.Process(server.process.pid)
    for trains in range(50):
        last = server.set(tab, trains=20 + trains)
    live = server.watch(last, lambda live: live["shown"] and live["runs_going"] == 1)[-1]
    assert live["run"] == last["run"] == tab["run"] + 50
    assert float(level(live["shown"], "rounds").split()[0]) > 50  # 69 trains
    assert process.num_threads() < 60
    server.ask("DELETE", f"tabs/{tab['tab']}")
    assert server.final(other) == expected


def finished_task(server, tab, order):
    server.ask("POST", f"tabs/{tab['tab']}/task", {"version": tab["version"], **order})
    return ended_task(server, tab)


def ended_task(server, tab):
    task = server.watch(tab, lambda live: "status" not in live["tasks"][-1])[-1]["tasks"][-1]
    assert not task["error"]
    return task


def applied(server, tab, task):
    return server.edit(tab, "suggestion", version=task["order"]["version"], **task["suggestion"])


def test_a_tuning_suggests_a_change_and_leaves_a_folder(server):
    tab = server.open("co-op", games=3000, players=2)
    order = {"targets": {"success": {"min": 0.88}}, "search": {"ravens": {"min": 3, "max": 9}}}
    task = finished_task(server, tab, {"kind": "tune", "trials": 7, **order})
    assert float(level(server.final(applied(server, tab, task)), "success").split("%")[0]) > 87
    assert task["folder"] in server.ask("GET", "catalogue")["folders"]
    assert server.ask("GET", f"folder?path={task['folder']}")["answer"] == task["verdict"]["answer"]
    assert estimate(balance.load(server.folder / task["folder"]), "success").n >= 3000


@pytest.mark.slow
def test_a_training_outlasts_its_tab_and_its_bot_judges_replays(server):
    tab = server.open("draft", players=3)
    order = {"kind": "learn", "version": tab["version"], "learn": {"effort": 500}}
    server.ask("POST", f"tabs/{tab['tab']}/task", order)
    server.ask("DELETE", f"tabs/{tab['tab']}")
    server.watch(tab, lambda live: live["tasks"][0]["status"]["text"].startswith("Training the"))
    server.ask("DELETE", f"tabs/{tab['tab']}/task")
    assert "verdict" not in ended_task(server, tab)
    task = finished_task(server, tab, {"kind": "learn", "learn": {"effort": 0.002}})
    server.ask("POST", f"tabs/{tab['tab']}/runs/{tab['run']}/replay", {"game": 0})
    assert server.ask("GET", f"tabs/{tab['tab']}/replay/chances")["chart"]
    assert "played by learned" in server.final(applied(server, tab, task))["verdict"]["subtitle"]


@pytest.mark.slow
def test_a_named_plugin_plays(own_server, tmp_path):
    (tmp_path / "pig.py").write_bytes((ROOT / "examples/pig.py").read_bytes())
    server = own_server("pig.py")
    shown = server.final(server.open(None, {"target": 30}))
    assert float(level(shown, "rounds").split()[0]) < float(
        level(shown, "rounds", "baseline").split()[0]
    )


def test_a_taken_port_and_a_study_elsewhere_are_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1], "--no-browser")
    assert (done.exit_code, "cannot listen on port" in done.stderr) == (2, True)
    assert "lies outside the folder" in cli("serve", ROOT / "configs/demo.toml").stderr
