"""Work in forks. Each test starts a new Python, since a process with threads never forks."""

import sys

import pytest

from tests.helpers import NO_TRIAL, python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

START = """
import os, signal, sys, time
from balance.system import cores
cores.cpu_count = lambda: 2
parent = os.getpid()
"""


def run(code, **options):
    return python("-c", START + code, **options)


def test_results_come_in_order_from_other_processes():
    code = "print([*cores.on_all_cores(lambda n: (n, os.getpid() != parent), range(4))])"
    assert run(code).stdout.strip() == str([(n, True) for n in range(4)])


@pytest.mark.parametrize("fault", ["1 / 0", "os._exit(1)"])
def test_what_fails_in_a_fork_is_done_again(fault):
    work = f"lambda n: {fault} if n == 2 and os.getpid() != parent else n"
    assert run(f"print(*cores.on_all_cores({work}, range(6)))").stdout.split() == [*"012345"]


WHERE = "print(*cores.on_all_cores(lambda n: os.getpid() == parent, range(4)))"


def test_one_job_forks_nothing():
    assert run(f"with cores.using_at_most(1): {WHERE}").stdout.split() == ["True"] * 4


@pytest.mark.parametrize("room", [0, 1])
def test_without_room_for_processes_the_work_is_done_here(room):
    code = f"""
forks = [os.fork] * {room}
os.fork = lambda: forks.pop()() if forks else os.stat("no room")
{WHERE}
"""
    assert run(code).stdout.split() == ["True"] * 4


def test_an_error_is_raised_where_it_can_be_explained():
    done = run("[*cores.on_all_cores(lambda n: 1 / n, range(4))]", check=False)
    assert "ZeroDivisionError" in done.stderr
    assert "RemoteTraceback" not in done.stderr


def test_forks_do_not_outlive_a_killed_parent():
    """The output's pipe closes only once they are gone."""
    work = "lambda n: (os.kill(parent, 9) if n == 0 else 0, time.sleep(60), print('alive'))"
    done = run(f"[*cores.on_all_cores({work}, range(4))]", check=False)
    assert (done.returncode, done.stdout) == (-9, "")


def test_a_spare_core_works_once_and_no_longer_than_its_block():
    code = """
reading, writing = os.pipe()
def work():
    os.write(writing, b"at work")
    time.sleep(60)
    print("alive")
with cores.spare_core(work) as start:
    print(start(), start(), os.read(reading, 99).decode())
with cores.using_at_most(1), cores.spare_core(work) as start:
    print(start(), cores.multiprocessing.active_children())
"""
    assert run(code).stdout.splitlines() == ["True False at work", "False []"]


def test_a_fork_compiles_the_experts_loop_and_the_report_is_the_same(tmp_path):
    code = """
import balance.api
from balance import games
from balance.experiments import compiling, side_runs
from balance.engine.authoring.bots import LEARNED
from balance.learning.training.growing import blank_model
from dataclasses import replace
from tests import toys
games._PACKAGES["dice"], sys.modules["balance.games.dice"] = "dice", toys
expert = replace(toys.GAME.player(LEARNED, "expert"), model=blank_model(toys.GAME, True, 1))
compiling.experts_for = side_runs.experts_for = lambda study: [expert]

class Patient(balance.api.Progress):
    def compiling(self, title):
        print("compiling")

    def played(self, store):
        for fork in cores.multiprocessing.active_children():
            fork.join()

options = dict(games=200, panel=True, remedy=False, report=False, progress=Patient())
print(balance.run("dice", jobs=int(sys.argv[1]), **options).panel.to_csv())
"""
    code = START + code
    shared = python("-c", code, 2, BALANCE_CACHE_DIR=str(tmp_path)).stdout
    assert shared.count("compiling") == 1
    assert "expert" in shared
    assert len([*tmp_path.glob("loops/*/checksum")]) == 2
    assert python("-c", code, 1).stdout.replace("compiling\n", "") == shared.partition("\n")[2]


def test_a_run_starts_without_pandas():
    code = """
import balance.api, balance.cli.terminal
print("pandas" in sys.modules)
"""
    assert python("-c", START + code).stdout.split() == ["False"]


def test_a_large_sweep_is_the_same_on_one_core_and_on_two(tmp_path):
    code = f"""
import balance
from pathlib import Path
folder = Path({str(tmp_path)!r})
sweep = {{"target": list(range(1, 102))}}
balance.run("examples/pig.py", sweep=sweep, games=20, out=folder, report=False)
forked = (folder / "summary.csv").read_bytes()
cores.cpu_count = lambda: 1
balance.load(folder).save_summary()
print(forked == (folder / "summary.csv").read_bytes(), forked.count(b",seat_gap,"))
"""
    assert run(NO_TRIAL + code).stdout.split() == ["True", "102"]
