"""The examples and the tutorials, run as a user would."""

import re
import runpy
import shlex
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import balance
from balance import engine
from tests.helpers import ROOT, estimate

PIG = ROOT / "examples/pig.py"
OWN_GAME = "docs/start/3-bring-your-own.md"


def first_seat_wins_pig(target=100, hold_at=20):
    """Exactly, from the chances of what a turn banks."""

    def banked(enough):
        pots = np.zeros(enough + 6)
        pots[0] = 1
        for pot in range(enough):
            pots[pot + 2 : pot + 7] += pots[pot] / 6
        return pots[enough:]

    wins = np.zeros((target + 6, target + 6))  # for the seat to move, by (own, other's) score
    for total in range(2 * target - 2, -1, -1):
        for own in range(max(0, total - target + 1), min(total, target - 1) + 1):
            sides = []
            for me, other in ((own, total - own), (total - own, own)):
                enough = min(hold_at, target - me)
                chances = banked(enough)
                sides.append(
                    (chances @ (1 - wins[other, me + enough : me + enough + 6]), 1 - chances.sum())
                )
            (gain, bust), (their_gain, their_bust) = sides
            wins[own, total - own] = (gain + bust * (1 - their_gain - their_bust)) / (
                1 - bust * their_bust
            )
    return wins[0, 0]


def test_pig_has_its_exact_answer():
    exact = first_seat_wins_pig()
    assert f"{exact:.2%}" in PIG.read_text()
    row = estimate(balance.run(PIG, games=400_000), "seat_win", "1")
    assert row.low < exact < row.high


@pytest.mark.slow
def test_a_plugins_game_has_every_command(cli):
    few = ["--plugin", PIG, "--games", 200]
    assert "Pig" in cli("games", "--plugin", PIG).stdout
    assert "hold_at" in cli("describe", PIG).stdout
    assert "Pig passed" in cli("verify", "pig", "--plugin", PIG, "--deals", 2).stdout
    assert "planner dominates" in cli("tournament", "pig", *few).stdout
    assert "“hold”" in cli("ablate", "pig", *few).stdout
    assert "search, budget=100" in cli("luck", "pig", *few, "--budgets", 100).stdout
    assert cli("check", "pig", *few).exit_code == 3
    tuned = cli("tune", "pig", *few, "--bot", "planner", "--trials", 3).stdout.split()[-1]
    assert cli("run", tuned, "--out", "again").exit_code == 0
    assert "exactly as it was" in cli("compare", "reports/pig", "again").stdout
    assert f"add --plugin {PIG}" in cli("replay", "reports/pig").stderr
    assert "Seat 1 plays roll." in cli("replay", "reports/pig", "--plugin", PIG).stdout
    refused = cli("replay", "reports/pig", "--plugin", PIG, "--picture", "g.png")
    assert refused.exit_code == 2
    assert "draws no board, so g.png was not written" in refused.stderr
    assert (
        cli("init", PIG, "new").exit_code
        == cli("run", "new/study.toml", "--games", 5).exit_code
        == 0
    )


@pytest.mark.slow
def test_the_example_bot_beats_greedy():
    plugin = ROOT / "examples/hoarder_bot.py"
    results = balance.run(
        "ticket-to-ride", plugins=[plugin], bots=["hoarder", "greedy"], players=2, games=400
    )
    assert estimate(results, "bot_win", "hoarder").low > 0.9
    assert "Routes" in [section.title for section in results.document.sections]


def test_the_analysts_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    results = runpy.run_path(str(ROOT / "examples/analyst.py"))["results"]
    assert re.search(r"baseline +extra\nseat", capsys.readouterr().out)
    assert Path("seats.png").stat().st_size > 5000
    assert "<li>With four players" in results._repr_html_()


def follow(page, cli, place, *, after="", play=True):
    """Python is added to `place`, diffs are applied in it, cards put by it, and commands run.

    It starts `after` a heading, and returns what the commands printed.
    """
    text, printed = (ROOT / page).read_text("utf-8"), []
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", text[text.index(after) :], re.DOTALL):
        file = Path(place)
        if kind == "python":
            text = file.read_text("utf-8") if file.exists() else ""
            file.write_text(f"{text}{block}\n\n", "utf-8")
        elif kind == "csv":
            file.parent.mkdir()
            file.with_name("cards.csv").write_text(block, "utf-8")
        elif kind == "diff":
            lines = block.splitlines(True)
            if lines[0].startswith("--- "):
                file /= lines.pop(0).split()[1]
            text, (context, *added) = file.read_text("utf-8"), (line[1:] for line in lines)
            assert text.count(context) == 1
            file.write_text(text.replace(context, context + "".join(added)), "utf-8")
        for command in block.splitlines() if kind == "sh" and play else ():
            result = cli(*shlex.split(command)[1:])
            assert result.exit_code == 0, result.output
            printed.append(result.stdout)
    return printed


@pytest.mark.slow
@pytest.mark.panel
def test_the_first_game_gives_the_answer_that_its_page_quotes(cli):
    follow(OWN_GAME, cli, "picnic/picnic.py")
    quoted = re.findall("^> (.*)", (ROOT / OWN_GAME).read_text("utf-8"), re.MULTILINE)
    assert balance.load("report").answer == " ".join(quoted)


@pytest.mark.slow
def test_the_compiled_port_is_the_same_game_with_the_same_bot(cli):
    follow(OWN_GAME, cli, "picnic/picnic.py", play=False)
    checked, compared, _ = follow("docs/start/4-make-it-fast.md", cli, "picnic/fast.py")
    assert "Picnic passed" in checked
    assert "No difference was found" in compared
    against = ["--against", "picnic/fast.py", "--games", 1000, "--bots", "hungry"]
    assert "No difference was found" in cli("verify", "picnic/picnic.py", *against).stdout
    results = balance.load("fast")
    assert estimate(results, "seat_win", "1").low > 0.95
    assert estimate(results, "seat_gap", variant="catch_up=true").high < 0.1
    assert estimate(results, "cards_win", "Cake", "catch_up=true").low > 0.25


def test_the_readme_shows_the_example_as_it_is():
    assert (ROOT / "examples/plain_pig.py").read_text() in (ROOT / "README.md").read_text("utf-8")


def test_the_reference_has_all_that_an_author_may_use():
    text = (ROOT / "docs/reference.md").read_text("utf-8")
    code = " ".join(re.findall("`(.+?)`", text) + re.findall("```py\n(.*?)```", text, re.DOTALL))
    names = {*engine.__all__, *(field.name for field in fields(engine.Game))}
    assert names - set(re.findall(r"\w+", code)) == set()


def test_each_keyword_of_a_game_is_explained_in_the_reference_or_by_help():
    table = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/reference.md").read_text("utf-8"), re.M)
    explained = re.findall(r"`(\w+)", " ".join([*table, engine.Game.__doc__]))
    assert {field.name for field in fields(engine.Game)} - set(explained) == set()


@pytest.mark.slow
@pytest.mark.usefixtures("_no_trial")  # the example bot has one in this game already
def test_the_tutorial_on_a_new_rule(cli):
    follow("docs/plugins.md", cli, "mine/my_ticket_to_ride", after="### Add a rule")
    results = balance.load("bonus")
    built_in = balance.run("ticket-to-ride", games=2000).seats
    assert results.read("seats", variant="baseline").score.equals(built_in.score)
    assert estimate(results, "score_change", variant="globetrotter=20").low > 5
    assert estimate(results, "rounds_change", variant="globetrotter=20").high == 0
    assert Path("bonus/figures/game-map.png").exists()
