"""Real Dask schedulers and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from platform import python_version

import psutil
import pytest

import balance
from balance import InputError
from balance.runs import cluster, cluster_workers
from balance.runs.progress import Progress
from balance.runs.store import Folder
from tests.helpers import ROOT, assert_same, write_pig_folder


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        deadline = time.monotonic() + 60
        while (
            not (file.exists() and file.read_text().endswith("}")) and time.monotonic() < deadline
        ):
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def worker(self, package=ROOT):
        return self._start("worker", self.address, "--nthreads", 1, "--no-nanny", package=package)

    def _start(self, *words, package=ROOT):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, words), *local],
                cwd=self.folder,
                env={
                    **os.environ,
                    "PYTHONPATH": str(package),
                    "DASK_TEMPORARY_DIRECTORY": str(self.folder),
                },
                stderr=subprocess.DEVNULL,
            )
        )
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def dask(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as started:
        yield started


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """That of a cluster with one worker, for the tests that do it no harm."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as started:
        started.worker()
        yield started.address


class Killer(Progress):
    def __init__(self, process, after):
        self.process, self.after = process, after

    def advance(self, games):
        if games >= self.after:
            self.process.kill()


def test_two_workers_of_which_one_is_killed(dask, tmp_path, monkeypatch):
    """The map lies in a folder that the workers do not look in."""
    monkeypatch.chdir(tmp_path)
    Path("map.csv").write_text(
        "from,to,length\n" + "".join(f"c{n},c{n // 2},3\n" for n in range(1, 40))
    )
    study = {"games": 6000, "players": [2, 3], "rules": {"routes": "map.csv"}}
    expected, victim, _ = balance.run("ticket-to-ride", **study), dask.worker(), dask.worker()
    with cluster.connected(dask.address) as client:
        client.wait_for_workers(2, timeout=60)
    results = balance.run(
        "ticket-to-ride",
        **study,
        cluster=dask.address,
        chunk_size=200,
        progress=Killer(victim, 4000),
    )
    assert victim.wait(5) < 0
    assert_same(results, expected)


def test_a_model_travels_with_the_work(address):
    study = {"games": 300, "bots": "learned", "learn": {"effort": 0.001}}
    assert_same(balance.run("draft", **study, cluster=address), balance.run("draft", **study))


@pytest.mark.parametrize(
    ("victim", "message"), [("worker", "lost every worker"), ("scheduler", "scheduler was lost")]
)
def test_losing_the_cluster_keeps_the_parts(dask, tmp_path, monkeypatch, victim, message):
    """The game is a plugin, which travels with the work."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/pig.py", "pig.py")
    worker, study = dask.worker(), {"games": 20_000, "chunk_size": 100, "out": "o", "report": False}
    killer = Killer(worker if victim == "worker" else dask.scheduler, 500)
    killer.start = lambda *_: monkeypatch.setattr(cluster, "ALONE_SECONDS", 2)
    with pytest.raises(InputError, match=f"{message}. The parts played so far are kept"):
        balance.run("pig.py", **study, cluster=dask.address, progress=killer)
    assert 500 <= Folder.open(Path("o")).games < 20_000
    assert_same(
        balance.run("pig.py", **study | {"chunk_size": None}), balance.run("pig.py", games=20_000)
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("version.py", '= "', '= "9', "has balance 9"),
        (
            "games/ticket_to_ride/cards.py",
            "MOST_RESETS = 10",
            "MOST_RESETS = 9",
            "the code of the rules",
        ),
    ],
)
def test_a_worker_with_other_code_is_refused(dask, tmp_path, file, old, new, message):
    changed = shutil.copytree(ROOT / "balance", tmp_path / "balance") / file
    changed.write_text(changed.read_text("utf-8").replace(old, new), "utf-8")
    dask.worker(package=tmp_path)
    with pytest.raises(InputError, match=message):
        balance.run("ticket-to-ride", games=10, cluster=dask.address)


def test_a_frozen_worker_holds_up_neither_this_run_nor_the_next(dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/pig.py", "pig.py")
    victim, _ = psutil.Process(dask.worker().pid), dask.worker()
    with cluster.connected(dask.address) as client:
        client.wait_for_workers(2, timeout=60)

    def freeze(games):
        if games >= 500:
            victim.suspend()
            monkeypatch.setattr(cluster_workers, "SILENT_SECONDS", 4)

    freezer, expected = Progress(), balance.run("pig.py", games=4000)
    freezer.advance = freeze
    study = {"games": 4000, "chunk_size": 100, "cluster": dask.address}
    assert_same(balance.run("pig.py", **study, progress=freezer), expected)
    assert victim.status() == psutil.STATUS_STOPPED
    assert_same(balance.run("pig.py", **study), expected)


class FakeClient:
    """Each worker is its answers to the two checks: its Python's version, and its package."""

    def __init__(self, **workers):
        self.workers = workers

    def scheduler_info(self, n_workers):
        return {"workers": {name: {"nthreads": 3, "last_seen": 0} for name in self.workers}}

    def submit(self, function, *arguments, workers, pure):
        future = Future()
        future.set_result(self.workers[workers[0]][function is find_spec])
        return future


@pytest.mark.parametrize(
    ("answers", "message"),
    [(("3.99.1", "found"), "has Python 3.99, but"), ((python_version(), None), "has no balance")],
)
def test_a_late_worker_with_another_python_or_no_package_is_refused(answers, message):
    client = FakeClient(early=(python_version(), "found"))
    workers = cluster_workers.Workers(client)
    assert workers.ready() == {"early": 3}
    client.workers["late"] = answers
    with pytest.raises(InputError, match=f"the worker late {message}"):
        workers.ready()


def test_a_plugins_folder_travels_whole(address, tmp_path, monkeypatch):
    """The worker does not look in this folder, and the game reads its target from a data file."""
    monkeypatch.chdir(tmp_path)
    write_pig_folder(target=30)
    results = balance.run("race", games=500, cluster=address)
    assert_same(results, balance.run("race", games=500))
    assert 30 <= results.seats.score.max() < 100


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as unused:  # held, so that nothing else is listening there
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = cli("run", "ticket-to-ride", "--cluster", address)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"Error: cannot reach a Dask scheduler at {address}")


def test_ablate_and_price_on_a_cluster_equal_those_on_threads(address, tmp_path, monkeypatch):
    def played(**where):
        study = {"games": 600, "rules": {"cards.Cottage.points": 9}, **where}
        balance.ablate("draft", **study, out=tmp_path / "ablate", overwrite=True, report=False)
        ablated = balance.load(tmp_path / "ablate")
        priced = balance.price("draft", **study, column="cost", only=["Cottage"], report=False)
        return ablated.without, ablated.pairs, ablated.components, priced.prices

    on_threads = played()
    monkeypatch.setattr("balance.engine.playing.simulator.Simulator.play", None)  # only workers may
    for table, wanted in zip(played(cluster=address), on_threads, strict=True):
        assert table.equals(wanted)
    assert on_threads[0].n.sum() > 0
