"""The disk cache, seen from new processes."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from balance.engine.compiler import cache, kernel_cache
from balance.engine.compiler.fingerprint import Fingerprinter
from balance.engine.playing.base import simulator_for
from balance.games import find_game, game_names
from tests.helpers import ROOT, play, python
from tests.toys import GAME

HELPER = """
from balance.engine import kernel
EXTRA = 0

@kernel
def points(pips):
    return pips + EXTRA
"""
MAIN = """
import sys
import game
from balance.engine.playing.base import simulator_for
{after_import}
rules = game.GAME.prepare(game.GAME.parameters.resolve({{}}), 2).rules
simulator = simulator_for(game.GAME)
simulator.compile(rules, lambda: print("compiling"))
seating = [game.GAME.player("planner")] * 2
print(simulator.play(simulator.batch(rules, [seating], 1, range(50))).seats["score"].sum())
"""

MODULES = (
    "import types; outer = types.ModuleType('outer'); outer.inner = types.ModuleType('inner'); "
    "outer.inner.outer, outer.inner.inner, outer.N = outer, outer.inner, 0"
)


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        source = (
            (ROOT / "tests/toys.py").read_text().replace("+= pips +", "+= helper.points(pips) +")
        )
        (folder / "game.py").write_text(source.replace("MOVES = ", "import helper\nMOVES = ", 1))
        (folder / "helper.py").write_text(HELPER)

    def edit(self, file, old, new):
        path = self.folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def run(self, after_import=""):
        """Whether it compiled, and the points scored."""
        code = MAIN.format(after_import=after_import)
        words = python(
            "-B", "-c", code, cwd=self.folder, BALANCE_CACHE_DIR=str(self.cache)
        ).stdout.split()
        return words[0] == "compiling", int(words[-1])


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.slow
def test_edits_take_effect_and_comments_cost_no_compile(project):
    compiled, points = project.run()
    assert compiled
    project.edit("helper.py", "def points(pips):", 'def points(pips):\n    """Words."""  # more\n')
    assert project.run() == (False, points)
    # A file that changes after its import must not lend its name to the old code.
    late_edit = "open('helper.py', 'a').write('EXTRA = 1')"
    assert project.run(late_edit) == (False, points)
    assert project.run() == (True, points + 100)
    project.edit("game.py", "return ROLL if may", "return TAKE_THREE if may")
    assert project.run() == (True, 300)


NAMING_WHAT_IS_COMPILED = """
from balance.engine.compiler import keeping
keep = keeping.keep
def named(cache, key, result):
    print(result.fndesc.qualname, file=open("compiled.txt", "a"))
    keep(cache, key, result)
keeping.keep = named
"""


@pytest.mark.slow
def test_an_edit_compiles_only_the_kernels_that_it_reaches_and_any_that_are_damaged(project):
    def run():
        log = project.folder / "compiled.txt"
        log.write_text("")
        points = project.run(NAMING_WHAT_IS_COMPILED)[1]
        return {name.rpartition(".")[2] for name in log.read_text().split()}, points

    everything, points = run()
    project.edit("helper.py", "EXTRA = 0", "EXTRA = 1")
    assert run() == ({"points", "apply", "step"}, points + 100)
    assert {"setup", "below", "decide"} < everything
    shutil.rmtree(project.cache / "loops")
    for file in (project.cache / "kernels").iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert run() == (everything, points + 100)


def test_a_kernel_that_prints_is_not_kept(project):
    project.edit("helper.py", "    return pips", "    print(pips)\n    return pips")
    points = project.run()[1]
    project.edit("game.py", "return ROLL if may", "return ROLL + 0 if may")
    assert project.run() == (True, points)


def test_a_fingerprint_in_a_circle_covers_too_little_to_keep_a_kernel():
    fingerprinters = Fingerprinter(), Fingerprinter()
    fingerprint("def X(): return 1", fingerprinters[0])
    fingerprint("def X(): return user()", fingerprinters[1])
    assert [cache._kernel_cache(one) is None for one in fingerprinters] == [False, True]


def test_old_kernels_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "KEPT_KERNELS", 2)
    kernels = kernel_cache.KernelCache(tmp_path, {}, "")
    for number in range(4):
        kernels.write(str(number), number)
        cache.os.utime(tmp_path / str(number), (number, number))
    assert kernels.read("0") == 0  # which uses it
    kernel_cache.prune_kernels(tmp_path)
    assert [kernels.read(str(number)) for number in range(4)] == [0, None, None, 3]


def test_a_copy_of_the_package_needs_no_compile_and_a_plugin_counts_from_the_back(project):
    project.edit("helper.py", "EXTRA = 0", "import numpy as np\nFACES = np.arange(1, 7)")
    project.edit("helper.py", "pips + EXTRA", "FACES[pips - 7]")
    compiled, points = project.run()
    assert (compiled, points) == (True, play(GAME, ["planner"] * 2, 50).seats["score"].sum())
    shutil.copytree(ROOT / "balance", project.folder / "balance")
    is_the_copy = f"assert sys.modules['balance'].__file__.startswith({str(project.folder)!r})"
    assert project.run(is_the_copy) == (False, points)


@pytest.mark.slow
def test_four_processes_on_an_empty_cache_and_then_damaged_files(project):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: project.run(), range(4)))
    assert sum(compiled for compiled, _ in runs) == 1
    (points,) = {points for _, points in runs}
    (file,) = project.cache.rglob("*.nbc")
    content = file.read_bytes()
    file.write_bytes(content[:2000] + bytes(2000) + content[4000:])
    assert project.run() == (True, points)
    shutil.rmtree(project.cache)
    project.cache.write_text("a file, so no folder can be made here")
    assert project.run() == (True, points)


def test_old_entries_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "KEPT_LOOPS", 3)
    for number in range(5):
        (tmp_path / f"play_{number}").mkdir()
        (tmp_path / f"play_{number}/checksum").touch()
        cache.os.utime(tmp_path / f"play_{number}/checksum", (number, number))
    cache._prune(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_dir()) == ["play_3", "play_4"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("X = 1", "X = 1.0"),
        ("X = (1, (2, 3))", "X = (1, (2, 4))"),
        ("X = np.arange(5000)", "X = np.arange(5000); X[2500] = 0"),
        ("X = enum.IntEnum('E', 'a b')", "X = enum.IntEnum('E', 'b a')"),
        ("X = numba.njit(lambda: 1)", "X = numba.njit(lambda: 2)"),
        ("X = (lambda n: lambda: n)(1)", "X = (lambda n: lambda: n)(2)"),
        ("def X(n=1): return n", "def X(n=2): return n"),
        ("def X(*, n=1): return n", "def X(*, n=2): return n"),
        tuple(
            f"{MODULES}; outer.inner.N = {n}\ndef X(): return outer.N + outer.inner.N"
            for n in (1, 2)
        ),
        ("X = np.sin", "X = np.cos"),
        ("X = numba.njit(lambda: 1)", "X = numba.njit(fastmath=True)(lambda: 1)"),
        ("X = numba.vectorize(lambda n: n + 1)", "X = numba.vectorize(lambda n: n + 2)"),
        tuple(f"X = numba.vectorize(['i8({kind})'])(lambda n: n)" for kind in ("i8", "f8")),
        tuple(f"X = numba.cfunc('i8()')(lambda: {n})" for n in (1, 2)),
        tuple(f"X = numba.extending.intrinsic(lambda context: {n})" for n in (1, 2)),
        tuple(f"def X(): pass\nnumba.extending.overload(X)(lambda: lambda: {n})" for n in (1, 2)),
    ],
)
def test_the_fingerprint_sees_every_kind_of_frozen_value(one, other):
    assert fingerprint(one) == fingerprint(one) != fingerprint(other)


def fingerprint(source, fingerprinter=None):
    scope = {"np": np, "__name__": "example"}
    exec(f"import enum, numba\n{source}\ndef user(): return X", scope)
    return (fingerprinter or Fingerprinter()).fingerprint(scope["user"])


def test_the_fingerprint_sees_a_method_that_a_plugin_adds():
    user = "def X(cards): return cards.top_card()"
    before = fingerprint(user)
    method = "numba.extending.overload_method(numba.types.Array, 'top_card')(lambda a: lambda a: 1)"
    assert fingerprint(f"{method}\n{user}") != before


@pytest.mark.parametrize(
    "body", ["n.x = 1", "return 2 if n else None", "def inner():\n        DOC\n        n.x = 1"]
)
def test_a_docstring_is_no_part_of_the_fingerprint(body):
    source = f"def X(n):\n    DOC\n    {body}"
    assert fingerprint(source.replace("DOC", "")) == fingerprint(
        source.replace("DOC", '"""Words."""')
    )


def test_a_callable_that_cannot_be_fingerprinted_keeps_the_loop_out_of_the_cache(project):
    in_c = "import ctypes\nEXTRA = ctypes.pythonapi.Py_IsInitialized\nEXTRA.argtypes = []"
    project.edit("helper.py", "EXTRA = 0", in_c)
    project.edit("helper.py", "pips + EXTRA", "pips + EXTRA() - 1")
    assert project.run() == (True, play(GAME, ["planner"] * 2, 50).seats["score"].sum())
    assert not list(project.cache.rglob("checksum"))


@pytest.mark.parametrize("name", game_names())
def test_the_fingerprint_reaches_every_kernel_of_a_game(name):
    """Any kernel that the loop does not reach could be edited without effect."""
    game, fingerprinter = find_game(name), Fingerprinter()
    fingerprinter.fingerprint(simulator_for(game)._loop)
    policies = {strategy.policy for strategy in game.bots}
    assert fingerprinter.unreadable == []
    assert {
        game.setup,
        game.apply,
        game.score,
        game.measure,
        *policies,
    } <= fingerprinter.functions.keys()
    code = (
        "from balance.games import find_game; "
        "from balance.engine.playing.simulator import Simulator; "
        f"print(Simulator(find_game({name!r})).fingerprint())"
    )
    assert python("-c", code).stdout.strip() == str(simulator_for(game).fingerprint())


def test_the_fingerprint_does_not_depend_on_what_numba_has_loaded():
    code = (
        "from tests.toys import GAME; from balance.engine.playing.simulator import Simulator; "
        "before = Simulator(GAME).fingerprint(); import numba.experimental; "
        "numba.njit(lambda: 1)(); print(before == Simulator(GAME).fingerprint())"
    )
    assert python("-c", code).stdout.strip() == "True"
