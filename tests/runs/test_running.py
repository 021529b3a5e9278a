import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import balance
from balance import InputError
from balance.engine.playing.simulator import Simulator
from tests.helpers import assert_same, estimate

MIXED = {"players": [2, 3], "bots": ["planner", "random"]}


def test_game_n_is_the_same_for_any_threads_chunks_and_length():
    study = {"study": "ticket-to-ride", **MIXED}
    usual = balance.run(**study, games=300, jobs=1)
    assert_same(usual, balance.run(**study, games=300, jobs=3, chunk_size=7))
    longer = balance.run(**study, games=600, jobs=2, chunk_size=1000).seats
    pd.testing.assert_frame_equal(longer[longer.game < 300].reset_index(drop=True), usual.seats)


def test_the_tables(dice):
    results = balance.run(dice, **MIXED, games=12, sweep={"bonus.six": [0, 2]})
    games, seats = results.games, results.seats
    assert list(games.columns) == [
        *("variant", "players", "game", "deal", "finished", "end", "turns", "rounds"),
        *("bonus.six", "margin", "lead_changes", "comeback", "first_six"),
    ]
    assert list(seats.columns) == [
        *("variant", "players", "game", "deal", "seat", "bot", "score", "win", "rank", "first_roll")
    ]
    assert list(results.summary.columns) == [
        *("variant", "players", "metric", "of", "estimate", "low", "high", "n")
    ]
    cell = games.query("variant == 'bonus.six=2' and players == 3")
    assert (cell.game.tolist(), cell.deal.tolist()) == (list(range(12)), [0] * 6 + [1] * 6)
    assert (set(cell["bonus.six"]), set(cell.end), set(seats.seat)) == ({2}, {"time"}, {1, 2, 3})
    by_game = seats.groupby(["variant", "players", "game"], observed=True)
    assert by_game.win.sum().tolist() == pytest.approx([1] * len(games))
    assert (seats["rank"] == by_game.score.rank(method="min", ascending=False)).all()
    assert len(results.manifest.matchups) == 4  # bonus.six=0 is the baseline, played once


def test_every_seating_and_variant_plays_the_same_deals(dice):
    seats = balance.run(dice, **MIXED, games=60, variants={"long": {"length": 3}}).seats
    assert set(seats.groupby(["deal", "seat"]).first_roll.nunique()) == {1}


def test_reading_some_columns_and_cells(dice):
    results = balance.run(dice, players=[2, 3], games=50, chunk_size=20, sweep={"length": [2]})
    some = results.read("seats", ["score", "variant"], variant="length=2", players=3)
    wanted = results.seats.query("variant == 'length=2' and players == 3")[["score", "variant"]]
    pd.testing.assert_frame_equal(some, wanted.reset_index(drop=True))
    assert [len(part) for part in results.parts("games", ["players"], "baseline", 2)] == [
        20,
        20,
        10,
    ]
    with pytest.raises(InputError, match="unknown column 'scor'"):
        results.read("seats", ["scor"])


def test_a_folder_holds_the_same_as_memory(dice, tmp_path):
    balance.run(dice, **MIXED, games=100, out=tmp_path)
    assert_same(balance.load(tmp_path), balance.run(dice, **MIXED, games=100))
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["status"]) == (1, "complete")
    assert manifest["bots"]["planner"]["weights"] == {"noise": 0}
    assert {"summary.csv", "report.html", "report.md"} <= {file.name for file in tmp_path.iterdir()}


def test_loading_and_reporting_need_no_game_code(dice, tmp_path, monkeypatch):
    findings = balance.run(dice, games=100, out=tmp_path, report=False).findings
    monkeypatch.undo()
    loaded = balance.load(tmp_path)
    assert loaded.findings == findings
    assert "Is Dice balanced?" in loaded.report().read_text()


def test_the_same_study_extends_its_folder_and_never_shrinks_it(dice, tmp_path):
    options = {"out": tmp_path, "report": False, **MIXED}
    balance.run(dice, games=60, **options)
    first_parts = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.parquet")}
    whole = balance.run(dice, games=180, **MIXED)
    assert_same(balance.run(dice, games=180, **options), whole)
    assert_same(balance.run(dice, games=12, **options), whole)
    assert all(file.stat().st_mtime_ns == then for file, then in first_parts.items())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "the seed was 1 and is 2"),
        ({"rules": {"length": 2}}, "length was 1 and is 2"),
        ({"bots": "random"}, "the bots were planner and are random"),
        ({"bot": {"planner": {"noise": 0.5}}}, "noise of bot planner was 0.0 and is 0.5"),
        ({"players": 3}, "the player counts were 4 and are 3"),
        ({"variants": {"v": {}}}, "the variants were baseline and are baseline and v"),
    ],
)
def test_another_study_is_refused(dice, tmp_path, change, message):
    balance.run(dice, games=10, out=tmp_path, report=False)
    with pytest.raises(InputError, match=f"holds another study: {message}.*--overwrite"):
        balance.run(dice, games=10, out=tmp_path, **change)
    assert len(balance.load(tmp_path).games) == 10


def test_changed_data_files_and_code_are_other_studies(tmp_path, monkeypatch):
    routes, out = tmp_path / "map.csv", tmp_path / "out"
    study = {"study": "ticket-to-ride", "games": 5, "rules": {"routes": routes}, "out": out}
    routes.write_text("from,to,length\nA,B,3\n")
    balance.run(**study, report=False)
    routes.write_text("from,to,length\nA,B,4\n")
    with pytest.raises(InputError, match="the contents of routes"):
        balance.run(**study)
    assert "claims A–B with 3" in str(balance.load(out).replay(0))  # from the stored contents
    fingerprint = Simulator.fingerprint
    monkeypatch.setattr(
        Simulator, "fingerprint", lambda self: fingerprint(self) | {"bots": "other"}
    )
    for attempt in (lambda: balance.run(**study), lambda: balance.load(out).replay(0)):
        with pytest.raises(InputError, match="the code of the bots has changed"):
            attempt()


def test_overwrite_removes_only_what_balance_wrote(dice, tmp_path):
    balance.run(dice, games=50, chunk_size=10, bots=["planner", "random"], out=tmp_path)
    mine = [
        tmp_path / "notes.txt",
        tmp_path / "figures/mine.png",
        tmp_path / "parts/games/mine.parquet",
    ]
    for file in mine:
        file.write_text("mine")
    balance.run(dice, games=5, seed=2, out=tmp_path, overwrite=True)
    assert all(file.read_text() == "mine" for file in mine)
    assert not (tmp_path / "figures/bots.png").exists()
    assert len(balance.load(tmp_path).games) == 5


@pytest.mark.parametrize("name", ["report.md", "manifest.json", "summary.csv"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_users_own_file_is_never_replaced(dice, tmp_path, name, overwrite):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        balance.run(dice, games=5, out=tmp_path, overwrite=overwrite)
    assert (tmp_path / name).read_text() == "mine"


def test_a_ledger_cannot_name_files_outside_its_folder(dice, tmp_path):
    balance.run(dice, games=5, out=tmp_path / "out", report=False)
    (tmp_path / "outside").write_text("mine")
    with (tmp_path / "out/ledger.jsonl").open("a") as ledger:
        ledger.write(json.dumps({"files": ["../outside", str(tmp_path / "outside")]}))
    balance.run(dice, games=5, out=tmp_path / "out", report=False, overwrite=True)
    assert (tmp_path / "outside").exists()


def test_a_second_process_on_a_folder_is_refused(dice, tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another balance process"):
        balance.run(dice, games=5, out=tmp_path)


def test_the_default_folder_takes_the_next_free_number(dice, cli):
    said = [
        cli("run", dice, "--games", 5, "--seed", seed, "--no-report").stdout
        for seed in (1, 2, 1, 3, 2)
    ]
    folders = [text.split()[-1] for text in said]
    assert folders == [f"reports/dice{number}" for number in ("", "-2", "", "-3", "-2")]


def test_the_command_line(dice, cli):
    words = [
        "run",
        dice,
        "--players",
        "2,3",
        "--games",
        400,
        "--set",
        "head_start=2,0",
        "--out",
        "o",
    ]
    result = cli(*words)
    assert "With two players the first seat wins" in result.stdout
    assert result.stdout.splitlines()[-1] == "Report: o/report.html"
    assert "Playing 800 games" in result.stderr
    assert "\x1b" not in result.output
    assert cli(*words, "--quiet").output == ""
    rows = pd.DataFrame(json.loads(cli(*words, "--json").stdout))
    pd.testing.assert_frame_equal(rows, balance.load("o").summary, check_dtype=False)
    Path("o/report.html").unlink()
    assert cli("report", "o").exit_code == 0
    assert Path("o/report.html").exists()


def test_the_reports_command_repeats_the_run(dice, cli):
    first = balance.run(
        dice, **MIXED, games=30, rules={"bonus": {"six": 2}}, sweep={"head_start": [[0, 1], [2]]}
    )
    assert (
        cli(*shlex.split(first.manifest.command)[1:], "--out", "again", "--no-report").exit_code
        == 0
    )
    assert_same(balance.load("again"), first)


def test_replay(cli):
    cli(
        "run",
        "ticket-to-ride",
        "--players",
        "2,3",
        "--games",
        6,
        "--bots",
        "greedy,planner",
        "--out",
        "o",
    )
    result = cli("replay", "o", "--game", 3, "--players", 3)
    for seat in balance.load("o").seats.query("players == 3 and game == 3").itertuples():
        assert f"Seat {seat.seat} ({seat.bot}) scores {seat.score}" in result.stdout
    assert Path(result.stdout.split()[-1]).read_bytes().startswith(b"\x89PNG")
    assert "which player count is meant: 2 or 3" in cli("replay", "o").stderr
    assert (
        "game 6 is out of range (0 to 5)" in cli("replay", "o", "--game", 6, "--players", 2).stderr
    )
    assert "unknown variant 'x'" in cli("replay", "o", "--variant", "x").stderr


def test_capped_games_give_no_win(dice):
    results = balance.run(dice, games=20, rules={"length": 3, "cap": 2})
    assert (set(results.games.end), results.seats.win.sum()) == ({"capped"}, 0)
    assert (estimate(results, "unfinished").estimate, estimate(results, "seat_win", "1").n) == (
        1,
        0,
    )
