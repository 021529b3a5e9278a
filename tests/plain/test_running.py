"""Plain games through the executor: known answers, repeatability, and measures that come late."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError
from tests.helpers import ROOT, assert_same, estimate, python

pytestmark = pytest.mark.slow

PIG = str(ROOT / "examples/plain_pig.py")
RARE = """
    luck = game.rng.random()
    if luck < 0.004:
        game.note(end="flood " + str(int(luck * 1000)), drowned=True, depth=luck)
        game.note(1, fate="lost")
    game.note(0, fate="safe", coins=2.5 if luck > 0.998 else 2)
    return [game.choose(0, "pick", [0, 2]), 1.5 if 0.5 < luck < 0.503 else 1]
"""


def run(study, games=200, **keys):
    return balance.run(study, games=games, report=False, **keys)


def test_holding_at_twenty_gives_the_exact_first_seat_edge():
    win = estimate(run(PIG, 12_000), "seat_win", "1")
    assert win.low < 0.5347 < win.high
    assert win.low > 0.52


def test_keywords_are_rules_of_every_type(script):
    keywords = (
        'coins=2, rate=0.5, on=False, mode=balance.rule("a", choices=["a", "b"]), steps=[1, 2], '
        'goods={"iron": 1, "salt": 2}, start=balance.rule(0, per_seat=True), helper=len'
    )
    body = """
        steps.append(9)
        game.note(told=repr((coins, rate, on, mode, steps, goods, start, helper("ab"))))
        return [0, 1]
    """
    rules = {
        "coins": -3,
        "rate": 2,
        "on": True,
        "mode": "b",
        "steps": 4,
        "goods.salt": 7,
        "start.2": 5,
    }
    told = run(script(body, keywords), 3, rules=rules).games.told
    assert set(told) == {"(-3, 2.0, True, 'b', [4, 9], {'iron': 1, 'salt': 7}, [0, 5], 2)"}
    for wrong, cause in (
        ({"mode": "c"}, "unknown value"),
        ({"coins": 1.5}, "whole"),
        ({"coin": 1}, "'coins'"),
    ):
        with pytest.raises(InputError, match=cause):
            run("toy.py", rules=wrong)


def test_a_script_with_its_own_bots_gets_paired_deals_and_its_prints_are_the_replay(script):
    above = "import random\nimport numpy as np"
    body = """
        rolls = [random.randint(1, 6) + bonus, int(np.random.randint(1, 7))]
        print("They roll", rolls)
        return rolls
    """
    results = run(script(body, "bonus=0", above=above), sweep={"bonus": [0, 10]})
    usual, more = (
        results.read("seats", ["score"], variant).score for variant in ("baseline", "bonus=10")
    )
    assert (more - usual).tolist() == [10, 0] * 200
    assert usual.nunique() == 6
    assert f"They roll {usual[14:16].tolist()}" in str(results.replay(7))
    assert list(results.manifest.bots) == ["own"]
    for ask in (balance.ablate, balance.luck, balance.tournament, balance.learn):
        with pytest.raises(InputError, match=r"never calls game\.choose"):
            ask("toy.py")


def test_a_script_that_counts_nothing_has_no_length_in_its_report(script):
    results = balance.run(
        script("return {game.rng.randrange(2)}"), games=300, out="out", panel=True
    )
    report = Path("out/report.md").read_text(encoding="utf-8")
    assert not {"rounds", "turns", "margin"} & set(results.summary.metric)
    assert not [word for word in ("round", "nan", "Scores", "Suspense", "casual") if word in report]


def test_measures_that_come_late_are_kept_however_the_run_is_cut(script):
    whole = run(script(RARE), 3000, jobs=1, chunk_size=3000)
    run("toy.py", 100, out="out", chunk_size=7)
    assert "depth" not in balance.load("out").games
    assert_same(whole, run("toy.py", 3000, out="out", jobs=2, chunk_size=101))
    assert_same(whole, balance.load("out"))
    floods = whole.games.end.str.startswith("flood")
    assert 3 < floods.sum() == whole.games.depth.count() == (whole.seats.fate == "lost").sum()
    assert estimate(whole, "drowned").estimate == floods.mean()
    assert {1.5, 2.5} <= {*whole.seats.score, *whole.seats.coins}
    assert "flood" in str(whole.replay(where="drowned = true"))


def test_games_are_the_same_after_a_kill():
    shutil.copy(PIG, "pig.py")
    words = "-m balance run pig.py --games 6000 --out out --chunk-size 200 --no-report --quiet"
    with subprocess.Popen([sys.executable, *words.split()]) as process:
        while len(list(Path("out/parts/tallies").glob("*.parquet"))) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    with pytest.warns(UserWarning, match="holds only"):
        balance.load("out")
    assert_same(run("pig.py", 6000, out="out"), run("pig.py", 6000, jobs=1))


def with_neighbours(script):
    Path("game/data").mkdir(parents=True)
    Path("game/data/bonus.txt").write_text("1")
    Path("game/seldom.txt").write_text("100")
    Path("game/dice.py").write_text("def roll(rng):\n    return rng.randint(1, 6)\n")
    Path("game/late.py").write_text("POINTS = 1000\n")
    body = """
        if game.rng.random() < 0.005:
            import late
            return [late.POINTS + int(open("seldom.txt").read()), 0]
        return [dice.roll(game.rng) + BONUS, dice.roll(game.rng)]
    """
    above = "import dice\nBONUS = int(open('data/' + 'bonus' + '.txt').read())"
    return script(body, above=above, name="game/toy.py")


def test_neighbours_count_for_the_identity_and_comments_do_not(script):
    first = run(toy := with_neighbours(script), 1000, out="out")
    assert first.seats.score.max() == 1100
    Path(toy).write_text(f"# A remark\n{Path(toy).read_text()}")
    assert run(toy, 1000, out="out").store.new_games == 0
    for file in ("data/bonus.txt", "seldom.txt", "dice.py", "late.py"):
        before = Path("game", file).read_text()
        Path("game", file).write_text(before.replace("1", "2"))
        with pytest.raises(InputError, match="game or one of its files has changed"):
            run(toy, 1000, out="out")
        Path("game", file).write_text(before)


def test_a_cluster_plays_the_same_games_without_the_files(script):
    from distributed import LocalCluster

    toy = with_neighbours(script)
    here = run(toy, 1000)

    class Hiding(balance.runs.progress.Progress):
        def start(self, *_):
            Path("game").rename("hidden")

    with LocalCluster(n_workers=1, threads_per_worker=2, dashboard_address=None) as cluster:
        there = run(toy, 1000, cluster=cluster.scheduler_address, progress=Hiding())
        assert_same(here, there)
        script("return [1 // (game.rng.random() > 0.002), 0]")
        with pytest.raises(InputError, match=r"(?s)ZeroDivisionError.*balance debug"):
            run("toy.py", 5000, cluster=cluster.scheduler_address)


def test_a_function_from_a_notebook_plays_as_it_is_now():
    program = """
import multiprocessing, balance
multiprocessing.set_start_method("spawn")
class Die:
    sides = 2
    def roll(self, rng):
        return rng.randint(1, self.sides)
@balance.game(players=2)
def toy(game):
    return [Die().roll(game.rng) * game.choose(0, "times", [1, 2]), 0]
@toy.bot
def bold(question, options, sees, rng):
    return 2
first = balance.run(toy, games=99, out="out", report=False)
print(first.seats.score.max(), first.manifest.command, balance.load("out", [toy]).replay(1).game)
Die.sides = 3
print(balance.run(toy, games=99, report=False).seats.score.max())
"""
    assert python("-c", program, cwd=".").stdout.splitlines() == [
        "4 balance.run(toy, games=99) 1",
        "6",
    ]


def test_roles_teams_and_a_common_result(script):
    body = "return [game.roles[seat] == 'king' for seat in game.seats]"
    results = run(script(body, declared="players=2, roles=['king', 'monk', 'page']"), 600)
    assert results.seats.groupby(["role", "seat"], observed=True).size().tolist() == [200] * 6
    assert estimate(results, "matchup_win", "king v monk").estimate == 1
    assert estimate(results, "matchup_win", "page v monk").estimate == 0.5

    body = """
        wolf = game.rng.randrange(3)
        for seat in game.seats:
            game.note(seat, team="wolf" if seat == wolf else "folk")
        return "wolf" if game.rng.random() < 0.25 else "folk"
    """
    results = run(script(body, declared="players=3, teams=['wolf', 'folk']"), 2000)
    wolf = estimate(results, "team_win", "wolf")
    assert (results.manifest.game.outcome, wolf.low < 0.25 < wolf.high) == ("dealt teams", True)

    results = run(
        script("return game.rng.random() < 0.7", declared="players=(1, 2)"), 2000, players=1
    )
    assert estimate(results, "success").low < 0.7 < estimate(results, "success").high
    assert estimate(results, "end", "won").estimate == estimate(results, "success").estimate


def test_a_secret_choice_and_a_private_word_are_marked_in_the_replay(script):
    body = """
        game.tell("The prize is 3", to=1)
        return [game.choose(seat, "bid", range(3), secret=True) for seat in game.seats]
    """
    results = run(script(body), 1)
    text, bid = str(results.replay(0)), results.seats.score[0]
    assert "To seat 2: The prize is 3" in text
    assert f"Seat 1, bid: {bid} (in secret)." in text


@pytest.mark.parametrize("result", ["[-own for own in strokes]", "{strokes.index(min(strokes))}"])
def test_where_the_fewest_points_win_the_lowest_leads(script, result):
    def halfway_leader_wins(standings):
        body = f"""
            strokes = [0, 0, 0]
            for hole in range(6):
                strokes = [own + game.choose(0, "hit", [game.rng.random()]) for own in strokes]
                game.end_round({standings})
            return {result}
        """
        results = balance.run(script(body, declared="players=3"), games=300, report=False)
        return estimate(results, "leader_win", "50%").estimate

    assert halfway_leader_wins("strokes") == halfway_leader_wins("[-s for s in strokes]") > 0.5


def test_a_result_that_may_be_a_slip_gets_a_note(script, cli):
    duel = cli("run", script("return game.rng.random() < 0.5"), "--games", 5, "--no-report")
    assert "both players win or lose together" in duel.output
    race = script("return game.rng.sample(game.seats, 3)", declared="players=3")
    assert "order of finishing" in cli("run", race, "--games", 5, "--no-report").output


def test_a_script_without_choices_is_replayed(script, cli):
    path = script("print('a roll')\nreturn [game.rng.random(), 0.5]")
    cli("run", path, "--games", 5, "--no-report", "--out", "out")
    told = cli("replay", "out", "--plugin", path)
    assert (told.exit_code, "a roll" in told.output) == (0, True)


def test_capped_games_are_counted(script):
    body = """
        while game.rng.random() < 0.5 or game.choose(0, "wait", [1]) > 1:
            game.choose(1, "wait", [1])
        return [1, 0]
    """
    results = run(script(body, declared="players=2, move_cap=3"), 4000)
    assert estimate(results, "unfinished").low < 1 / 8 < estimate(results, "unfinished").high
    assert not results.seats.win[~results.games.finished.repeat(2).to_numpy()].any()


def test_search_and_rollouts_are_refused_in_a_sentence():
    for keys in ({"bots": "search"}, {"targets": {"decided.50%": {"max": 0.5}}}):
        with pytest.raises(InputError, match="cannot work with Pig: a plain function's position"):
            run(PIG, **keys)
    assert isinstance(balance.luck(PIG, games=50).ladder, pd.DataFrame)
