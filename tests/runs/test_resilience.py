"""Whatever happens to a run, its games are kept and its numbers stay the same."""

import errno
import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError
from balance.runs import forecast, store
from balance.runs.progress import Progress
from balance.system.pace import Pace
from tests.helpers import ROOT, assert_same, python

WORDS = (
    "run ticket-to-ride --players 2,3 --bots greedy,random --games 30000 --chunk-size 240 --jobs 1"
)
STUDY = {"players": [2, 3], "bots": ["greedy", "random"], "games": 30_000}


def heed_ctrl_c():
    """A background job ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def started(out):
    command = [sys.executable, "-m", "balance", *WORDS.split(), "--no-report", "--out", out]
    process = subprocess.Popen(
        command,
        cwd=ROOT,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        preexec_fn=heed_ctrl_c,
    )
    assert any(line.startswith("Playing") for line in process.stderr)
    return process


def wait_for_a_part(out):
    def size():
        return (out / "ledger.jsonl").stat().st_size if (out / "ledger.jsonl").exists() else 0

    before, deadline = size(), time.monotonic() + 60
    while size() == before and time.monotonic() < deadline:
        time.sleep(0.002)


def kill_twenty_runs(out):
    """Each run is a fork of this process, which loads the game once for all of them."""
    balance.run("ticket-to-ride", games=1, jobs=1, report=False)
    forking, moments = multiprocessing.get_context("fork"), random.Random(1)
    for kill in range(20):
        playing, progress = forking.Event(), Progress()
        progress.start = lambda *_, playing=playing: playing.set()
        keys = {"chunk_size": 240, "jobs": 1, "out": out, "report": False, "progress": progress}
        process = forking.Process(target=balance.run, args=["ticket-to-ride"], kwargs=STUDY | keys)
        process.start()
        assert playing.wait(60)
        if kill % 4:
            wait_for_a_part(out)
        time.sleep(moments.random() / 40)
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL


@pytest.mark.slow
def test_killed_at_twenty_random_moments(tmp_path):
    code = "from tests.runs.test_resilience import *; kill_twenty_runs(Path(sys.argv[1]))"
    python("-c", code, tmp_path)
    with pytest.warns(UserWarning, match="holds only"):
        assert balance.load(tmp_path).store.games > 0
    finished = balance.run("ticket-to-ride", **STUDY, out=tmp_path, report=False)
    assert_same(finished, balance.run("ticket-to-ride", **STUDY))
    assert not list(tmp_path.rglob("*.unfinished"))


@pytest.mark.slow
def test_ctrl_c_leaves_a_balanced_partial_report(tmp_path, cli):
    with started(tmp_path / "o") as process:
        for _ in range(6):
            wait_for_a_part(tmp_path / "o")
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.stderr.read()
    assert process.returncode == 130
    assert "This run is partial" in cli("report", "o").stdout
    games = pd.read_csv("o/summary.csv").query("metric == 'rounds'").n
    assert (len(games), games.max() - games.min() <= 240) == (2, True)


def test_a_full_disk(dice, tmp_path, monkeypatch):
    study, writes, replace = {"games": 900, "chunk_size": 100, "report": False}, [], Path.replace

    def filling(self, target):
        writes.append(target)
        if len(writes) > 12:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(self, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", filling)
        with pytest.raises(InputError, match=r"cannot write to .*No space left"):
            balance.run(dice, **study, out=tmp_path, jobs=1)
    assert store.Folder.open(tmp_path).games == 300
    assert_same(balance.run(dice, **study, out=tmp_path), balance.run(dice, **study))


@pytest.mark.parametrize("damage", ["flipped", "cut", "removed", "torn ledger"])
def test_a_damaged_part_is_named_and_played_again(dice, cli, damage):
    words = ["run", dice, "--games", 400, "--out", "o", "--no-report"]
    cli(*words, "--chunk-size", 100)
    file = Path(
        "o/ledger.jsonl" if damage == "torn ledger" else "o/parts/seats/0000-0000000100.parquet"
    )
    content = file.read_bytes()
    file.write_bytes(
        content[:90] + b"?" + content[91:] if damage == "flipped" else content[: len(content) // 2]
    )
    if damage == "removed":
        file.unlink()
    with pytest.warns(UserWarning, match="holds only"):
        assert "partial" in balance.load("o").findings[0]
    assert damage == "torn ledger" or f"{file} is damaged" in cli(*words, "--chunk-size", 30).stderr
    cli(*words)
    assert_same(balance.load("o"), balance.run(dice, games=400))


def test_a_replay_must_end_as_the_stored_game(dice, tmp_path):
    results = balance.run(dice, games=5, rules={"length": 9})
    results.manifest.seed += 1
    with pytest.raises(InputError, match="now ends otherwise"):
        results.replay(3)


def test_a_long_run_tells_its_time_and_space(dice, tmp_path, monkeypatch):
    results, notices = balance.run(dice, games=8000, out=tmp_path, report=False), []
    monkeypatch.setattr(Progress, "notice", lambda self, text: notices.append(text))
    for games in (10**8, 10**9):
        watcher = forecast.Forecast(Progress(), results.store, games, lambda _: "Port it.")
        for second in range(1, 10):
            monkeypatch.setattr(time, "monotonic", lambda now=second: now)
            watcher.advance(second * 10**6)
    notice, of_a_longer_run = notices
    assert ("Port it." in notice, of_a_longer_run.endswith("Port it.")) == (False, True)
    assert notice.startswith("Expect about 96 s more")
    assert f"{results.store.bytes_per_game * 100:.0f} MB of disk" in notice


def test_no_time_is_forecast_from_a_slow_start(monkeypatch):
    """Workers compile for five seconds, play a few small parts, and then 10,000 games a second."""
    pace, told = Pace(200_000), {}
    games = [0] * 5 + [8, 16, 24, 800] + [10_000 * second for second in range(1, 12)]
    for second, done in enumerate(games):
        monkeypatch.setattr(time, "monotonic", lambda now=second: now)
        if (left := pace.seconds_left(done)) is not None:
            told[done] = left
    assert told[110_000] == pytest.approx(9)
    assert all(left < 2 * (200_000 - done) / 10_000 for done, left in told.items())


def test_stored_games_are_small(tmp_path):
    balance.run("ticket-to-ride", games=20_000, chunk_size=10_000, out=tmp_path, report=False)
    assert sum(file.stat().st_size for file in tmp_path.rglob("*.parquet")) < 60 * 20_000


def test_a_newer_format_gets_a_clear_message(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match=r"format version 99.*upgrade balance"):
        balance.load(tmp_path)
