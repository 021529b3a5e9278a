"""The tuned and the stock compiler play the same games, and a kernel has one meaning."""

from pathlib import Path

import pytest

import balance
from balance.engine import compiler
from tests.helpers import ROOT, assert_same, python

PIG = (ROOT / "examples/pig.py").read_text()
BUST = "state.busts[seat] += 1"
LISTING = "moves[0], moves[1] = ROLL, HOLD"


def on_stock(*words):
    return python("-m", "balance", *words, cwd=Path.cwd(), check=False, BALANCE_COMPILER="stock")


@pytest.mark.parametrize(
    ("setting", "version", "name", "notice"),
    [
        ("", "0.68.3", "tuned", ""),
        ("", "0.680.0", "stock", "balance was not tested with Numba 0.680.0"),
        ("tuned", "0.99.0", "tuned", ""),
        ("stock", "0.68.0", "stock", "BALANCE_COMPILER is stock"),
    ],
)
def test_the_choice(setting, version, name, notice):
    chosen, said = compiler.choose(setting, version)
    assert (chosen, said.partition(",")[0]) == (name, notice)


def test_an_unknown_setting():
    with pytest.raises(balance.InputError, match="must be tuned or stock, not fast"):
        compiler.choose("fast", "0.68.0")


@pytest.mark.slow
def test_a_built_in_game_is_the_same_on_both(cli):
    done = on_stock("run", "oregon", "--games", 300, "--out", "o", "--no-report")
    assert "Note: BALANCE_COMPILER is stock, so the stock compiler is used." in done.stderr
    assert_same(balance.load("o"), balance.run("oregon", games=300))


@pytest.mark.slow
def test_the_stock_one_copies_large_records_widens_integers_and_caches(cli):
    """The trial copies the state. As two unsigned numbers, 0 - 1 would wrap."""
    source = PIG.replace("    pot: int\n", "    pot: int\n    ballast: Array = ints(30_000)\n")
    source = source.replace(
        "@kernel\n", "@kernel\ndef less(a, b):\n    return a - b < 0\n@kernel\n", 1
    )
    tiny = "less(np.uint8(0), np.uint8(1))"
    Path("pig.py").write_text("import numpy as np\n" + source.replace(BUST, f"{BUST} * {tiny}"))
    assert on_stock("run", "pig.py", "--games", 100, "--out", "o", "--no-report").returncode == 0
    again = on_stock("run", "pig.py", "--games", 200, "--out", "o", "--no-report")
    assert "Compiling" not in again.stderr
    assert_same(balance.load("o"), balance.run(ROOT / "examples/pig.py", games=200))


def test_the_stock_one_names_every_mistake_with_its_line(cli):
    """The loop reaches `legal_moves` through other kernels, but before it has compiled many."""
    mistakes = {
        "moves[0] = len(state.seat)": "len cannot take these arguments in a kernel",
        "moves[0] = state.pot[0]": "state.pot is one number, so it takes no index",
    }
    Path("pig.py").write_text(PIG.replace(LISTING, "\n    ".join(mistakes)))
    first = PIG.partition(LISTING)[0].count("\n") + 1
    done = on_stock("run", "pig.py", "--quiet")
    assert done.returncode == 2
    for line, (text, cause) in enumerate(mistakes.items(), first):
        assert f"pig.py, line {line}: {cause}\n    {text}" in done.stderr


@pytest.mark.parametrize("name", ["tuned", "stock"])
def test_whole_rows_work_as_in_numpy(name):
    python("-m", "tests.engine.rows", BALANCE_COMPILER=name)


def test_a_kernel_counts_from_the_end_and_a_fast_one_is_refused_for_it(cli):
    source = PIG.replace(BUST, "state.busts[seat - MOST_PLAYERS] += 1")
    Path("pig.py").write_text(source)
    assert_same(balance.run("pig.py", games=50), balance.run(ROOT / "examples/pig.py", games=50))
    Path("pig.py").write_text(source.replace("kernel", "fast_kernel"))
    with pytest.raises(balance.InputError, match="a @fast_kernel computed or was given a negative"):
        balance.run("pig.py", games=50)


def test_a_users_own_compiled_code_can_call_a_kernel():
    code = (
        "from balance.engine.bits import count_bits; import numba, numpy; "
        "print(numba.njit(lambda word: count_bits(word))(numpy.uint64(7)))"
    )
    assert python("-c", code).stdout.strip() == "3"


def test_a_numba_with_other_internals_still_plays_but_caches_nothing(tmp_path):
    code = (
        "import sys; sys.modules['balance.engine.compiler.extensions'] = None; "
        "from tests.helpers import play; from tests.toys import GAME; "
        "print(len(play(GAME, ['planner'] * 2, 5).games))"
    )
    done = python("-c", code, BALANCE_COMPILER="stock", BALANCE_CACHE_DIR=str(tmp_path))
    assert (done.stdout.strip(), list(tmp_path.rglob("checksum"))) == ("5", [])
