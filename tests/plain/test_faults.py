"""A game that fails, never ends or cannot be repeated is caught before the run, with its cause."""

import re
from pathlib import Path

import pytest

import balance
from balance import InputError

pytestmark = pytest.mark.slow

ROLLS = "return [game.rng.randint(1, 6) + {}, game.rng.randint(1, 6)]"
FAULTS = {
    "never ends": (
        "",
        "while True:\n    game.choose(0, 'wait', [1, 2])",
        "never ends.*500 decisions",
    ),
    "never returns": ("", "while True:\n    pass", r"line [56], in toy.*never to return"),
    "a set": ("", ROLLS.format("list(set('abcdefgh')).index('a')"), "hash seed"),
    "the clock": (
        "from time import time",
        ROLLS.format("int(time() / 86400) % 1000"),
        "clock.*toy.py, line 5",
    ),
    "the date": ("import datetime", ROLLS.format("datetime.date.today().toordinal()"), "clock"),
    "a global": (
        "SEEN = []",
        "SEEN.append(1)\n" + ROLLS.format("len(SEEN)"),
        "carries state.*SEEN",
    ),
    "a class": (
        "class Bank: coins = 0",
        "Bank.coins += 1\n" + ROLLS.format("Bank.coins"),
        "state.*Bank",
    ),
    "no seed": ("import random", ROLLS.format("random.Random().random()"), "has no seed"),
    "a fixed seed": ("import random", "random.seed(4)\n" + ROLLS.format(0), "line 5: it seeds"),
    "luck on import": (
        "import random; X = random.random()",
        ROLLS.format("X"),
        "outside the function",
    ),
    "a wrong shape": ("", "return [0]", "returned .0., but there are 2 seats"),
    "no options": ("", "game.choose(0, 'buy', [])", "line 5, in toy.*seat 0 has no options"),
    "a wrong seat": ("", "game.choose(2, 'buy', [1])", "a seat from 0 to 1"),
    "input": ("", "input()", "Nobody can answer"),
    "an exit": ("import os", "os._exit(3)", "process has died"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_before_anything_is_stored(script, fault):
    above, body, cause = FAULTS[fault]
    toy = script(
        body,
        above=above,
        declared="players=2, move_cap=500, seconds=" + ("1" if "return" in fault else "30"),
    )
    with pytest.raises(InputError, match=f"(?s){cause}"):
        balance.run(toy, games=100, out="out")
    assert not Path("out").exists()


def test_a_cache_and_a_stopwatch_are_no_faults(script):
    body = """
        began = time.perf_counter()
        roll = game.rng.randint(1, 6)
        print(time.perf_counter() - began)
        return [SQUARES.setdefault(roll, roll * roll), 9]
    """
    toy = script(body, above="import time\nSQUARES = {}")
    assert balance.run(toy, games=100, report=False).seats.score.max() == 36


def test_a_bot_must_answer_with_an_option(script):
    below = "@toy.bot\ndef lost(question, options, sees, rng):\n    return 'fold'"
    with pytest.raises(InputError, match=r"lost answered \"bid\" with 'fold'.*options: 1, 2"):
        balance.run(script("return [game.choose(0, 'bid', [1, 2]), 0]", below=below))


def test_a_rare_exception_shows_the_authors_traceback_and_repeats_under_the_debugger(script, cli):
    above = "def share(coins, heirs):\n    return coins // heirs"
    toy = script("heirs = game.rng.randrange(900)\nreturn [share(7, heirs), 0]", above=above)
    failed = cli("run", toy, "--games", 20_000, "--jobs", 1)
    assert failed.exit_code == 2
    assert re.findall(r'File "(.*)", line (\d+)', failed.output) == [
        ("toy.py", "7"),
        ("toy.py", "3"),
    ]
    assert re.search(r"toy failed in deal \d+ of seed 1, with 2 players", failed.output)
    command = failed.output.split("debugger: ")[1].split()

    from tests.helpers import python

    Path("keys").write_text("p coins, heirs\nq\n")
    program = (
        f"import sys; sys.stdin = open('keys'); from balance.cli import main; main({command[1:]})"
    )
    assert "(7, 0)" in python("-c", program, cwd=".", check=False).stdout
    Path(toy).write_text(Path(toy).read_text().replace("// heirs", "* heirs"))
    assert "ends without an error" in python("-m", *command, cwd=".").stdout


@pytest.mark.parametrize(
    ("declared", "keywords", "cause"),
    [
        ("", "", "say how many can play"),
        ("players=9", "", "from 1 to 8"),
        ("players=2", "coins", "only keywords with defaults"),
        ("players=2", "players=2", "has game.players"),
        ("players=2", "coins=balance.rule(5, high=3)", "outside its own range"),
        ("players=2", "cards=balance.Sheet('cards.csv')", "there is no file"),
    ],
)
def test_a_wrong_declaration_names_its_cause(script, declared, keywords, cause):
    with pytest.raises(InputError, match=cause):
        balance.run(script("return [0, 1]", keywords, declared))
