import json
import re
from pathlib import Path

import pytest

import balance
from tests.helpers import NO_TRIAL, ROOT, estimate, python

PIG = (
    (ROOT / "examples/pig.py")
    .read_text()
    .replace("    Game,\n", "    Game,\n    Gift,\n")
    .replace(
        "    state=State,", '    gifts=(Gift("head_start", (0, 5, 10, 20)),),\n    state=State,'
    )
)
BUST = "state.busts[seat] += 1"


def write_pig(old="", new="", file="pig.py"):
    """Returns the number of the changed line."""
    assert old in PIG
    Path(file).write_text(PIG.replace(old, new, 1))
    return PIG[: PIG.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (BUST, "state.busts[seat] += ", "SyntaxError"),
        ("ROLL, HOLD = 0, 1", "ROLL, HOLD = 0, one", "NameError: name 'one' is not defined"),
        (BUST, "state.bust[seat] += 1", "the record has no field 'bust'"),
        (BUST, "state.busts[seat] += penalty", "name 'penalty' is not defined"),
        (BUST, "state.busts[seat] += len([1, 2] * seat)", "a kernel cannot make lists or arrays"),
        (BUST, "state.pott = 1", "the record has no field 'pott'"),
        (BUST, "state.busts[seat + 3] += 1", "an index is out of range"),
        (BUST, "state.busts.sort()", "cannot sort an array; write a loop"),
        (BUST, "state.pot = (state.busts > 1).sum()", "compare with whole rows, since that"),
        (BUST, "state.busts += 0.5", "the row cannot hold the result"),
        (BUST, "state.busts += state.score", "ValueError: operands could not be broadcast"),
        (BUST, "assert seat == 0", "an assertion fails"),
        (BUST, "state.busts, state.score = state.score, state.busts", "write swap_rows(a, b)"),
    ],
)
def test_a_mistake_is_named_with_its_line(cli, old, new, message):
    line = write_pig(old, new)
    result = cli("run", "pig.py", "--quiet")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert result.stderr.splitlines()[1:] in ([], [f"    {new}"])
    assert f"pig.py, line {line}: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@kernel\ndef apply", "def apply", r"pig.py, line \d+: ValueError: apply is no kernel"),
        ("setup(state, rules, luck)", "setup(state)", r"setup must take \(state, rules, luck\)"),
        ('Strategy("planner"', 'Strategy("random"', "there is a bot called random already"),
        ("    busts: int = measure", "    deal: int = measure", "the name deal is taken"),
        ('Gift("head_start"', 'Gift("target"', "a gift must name a parameter with per_seat"),
        (BUST, "rules.head_start[seat] += 1", r"a kernel writes to rules\.head_start"),
        ("state.rounds = 1\n", "rules.target ^= 1\n", r"a kernel writes to rules\.target"),
        ("    enough =", "    bot.hold_at += 1\n    enough =", r"writes to bot\.hold_at"),
        ("GAME = ", "game = ", "a plugin needs .*GAME = Game"),
        (
            "state.pot >= max(enough, 1)",
            "state.pot >= 0",
            r"in deal 0 of seed 1, at move 1 \(seat 1\), the bot chose an illegal",
        ),
        ("end_game(state, 0)", "state.score[seat] = 0", "at move 100000 .* still has not ended"),
    ],
)
def test_a_broken_contract_stops_the_run_before_it_starts(cli, old, new, message):
    write_pig(old, new)
    result = cli("run", "pig.py", "--quiet")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert re.search(message, result.stderr)


@pytest.mark.slow
def test_verify_names_a_kernel_that_never_returns(cli):
    write_pig(
        "        pips = roll(luck, seat)",
        "        pips = 1\n        while pips < 7:\n            pips = roll(luck, seat)",
    )
    result = cli("verify", "pig.py")
    assert result.exit_code == 1
    assert "in deal 0 of seed 2026, at move 1 (seat 1), a kernel never returns" in result.stdout
    write_pig(BUST, "state.busts[seat + 3] += 1")  # the next check needs a new process
    assert "an index is out of range" in cli("verify", "pig.py").stdout


@pytest.mark.usefixtures("_no_trial")
def test_an_edit_takes_effect_and_is_another_study(cli):
    write_pig()
    cli("run", "pig.py", "--games", 50, "--out", "o", "--no-report")
    write_pig(BUST, "state.busts[seat] += 2")
    doubled = balance.run("pig.py", games=50).seats.busts
    assert doubled.equals(2 * balance.load("o").seats.busts)
    for words in (["run", "pig.py", "--out", "o"], ["replay", "o", "--plugin", "pig.py"]):
        assert "the code of the rules" in cli(*words).stderr


def test_opening_a_folder_never_runs_a_plugin(cli):
    write_pig()
    cli("run", "pig.py", "--games", 50, "--out", "o", "--no-report")
    Path("pig.py").write_text("open('ran', 'w')")
    manifest = json.loads(Path("o/manifest.json").read_text())
    manifest["game"]["pictures_of"] = "pig"
    Path("o/manifest.json").write_text(json.dumps(manifest))
    assert cli("report", "o").exit_code == cli("compare", "o", "o").exit_code == 0
    assert cli("replay", "o").exit_code == 2
    assert not Path("ran").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("_no_trial")
def test_large_plugins_with_the_same_names_keep_their_own_code(cli, tmp_path):
    """Small kernels are inlined, which would hide a mix-up."""
    for name, hold_at in (("a", 2), ("b", 60)):
        padding = "".join(f"    total += (state.pot * {n}) % {n + 7}\n" for n in range(120))
        large = f"@kernel\ndef large(state):\n    total = 0\n{padding}"
        large += f"    return {hold_at} + (total < 0)\n\n\n"
        twice = "min(large(state), large(state)), rules"
        text = PIG.replace("@kernel\ndef steady", f"{large}@kernel\ndef steady").replace(
            "bot.hold_at, rules", twice
        )
        Path(f"{name}.py").write_text(text)
        run = f"import balance; balance.run('{name}.py', games=300, out='{name}', report=False)"
        python("-c", NO_TRIAL + run, cwd=tmp_path)
    both = {name: balance.run(f"{name}.py", games=300) for name in "ab"}
    assert estimate(both["a"], "busts").estimate != estimate(both["b"], "busts").estimate
    for name, results in both.items():
        assert results.seats.equals(balance.load(name).seats)


@pytest.mark.slow
def test_a_kernel_can_print_for_debugging(cli, tmp_path):
    write_pig("    state.rounds = 1\n", '    state.rounds = 1\n    print("target", rules.target)\n')
    for _ in ("compiled", "from the cache"):
        words = ["run", "pig.py", "--games", 1, "--no-report", "--overwrite"]
        assert "target 100" in python("-m", "balance", *words, cwd=tmp_path).stdout


def test_a_file_parameter_with_a_path_as_default_is_named_with_its_line(cli):
    declared = '    cards: DataFile = parameter("cards.csv", "Cards")\n'
    line = write_pig("    target: int = parameter", f"{declared}    target: int = parameter")
    Path("pig.py").write_text("from balance.tables import DataFile\n" + Path("pig.py").read_text())
    message = cli("run", "pig.py").stderr
    assert f"pig.py, line {line + 1}: the default of cards must be a file" in message
    assert 'write DataFile.read("cards.csv", Path(__file__).parent)' in message


def write_tallying_pig(condition):
    text = PIG.replace("    Strategy,", "    Strategy, Tallies, note, tally,")
    text = text.replace(
        "@kernel\ndef setup",
        'class Faces(Tallies):\n    seen: Array = tally(6, "Seen", of="faces")\n\n'
        "@kernel\ndef setup",
    )
    text = text.replace("    seat_row=Seat,", "    seat_row=Seat, tallies=Faces,")
    anchor = "seats, tallies):\n"
    text = text.replace(anchor, f"{anchor}    note(tallies.seen, -1 if {condition} else 0, 1)\n")
    Path("pig.py").write_text(text)
    return text[: text.index("note(tallies")].count("\n") + 1


@pytest.mark.parametrize("condition", ["True", "state.rounds == 24"], ids=["trial", "later"])
def test_a_member_outside_its_tally_is_named_with_its_line(cli, condition):
    line = write_tallying_pig(condition)
    result = cli("run", "pig.py", "--games", 200_000, "--no-report")
    assert result.exit_code == 2
    assert f"pig.py, line {line}: IndexError: note takes a member from 0" in result.stderr
    assert Path("reports").exists() == (condition != "True")


def test_less_room_for_moves_needs_a_new_trial(cli):
    write_pig()
    assert cli("run", "pig.py", "--games", 20, "--bots", "random", "--no-report").exit_code == 0
    write_pig("most_legal_moves=2", "most_legal_moves=1")
    result = cli("run", "pig.py", "--games", 20, "--bots", "random", "--no-report")
    assert (result.exit_code, "an index is out of range" in result.stderr) == (2, True)


def test_a_game_that_says_nothing_of_secrets_is_told_that_all_is_public(cli):
    write_pig("    redeal=nothing_hidden,\n")
    said = "does not say what is hidden"
    assert said in cli("run", "pig.py", "--games", 20, "--out", "o").stderr
    assert said in Path("o/report.md").read_text(encoding="utf-8")
    assert "takes all as public" in cli("describe", "pig.py").stdout
    assert said in cli("verify", "pig.py", "--deals", 1).stdout
    write_pig()
    assert said not in cli("run", "pig.py", "--games", 20, "--no-report").stderr


def test_verify_fails_a_bot_that_a_gift_hurts(cli):
    write_pig("min(bot.hold_at, ", "min(90 if rules.head_start[state.seat] >= 10 else 20, ")
    result = cli("verify", "pig.py", "--deals", 2)
    assert result.exit_code == 1
    assert re.search(r"a gift hurts. Seat 1 wins [45]\d.\d% with 0 more of", result.stdout)
