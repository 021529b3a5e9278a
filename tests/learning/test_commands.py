"""The learned bot as users meet it."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import balance
from balance import InputError
from balance.benchmarking.speed import speeds
from balance.benchmarking.work import chosen_work, ready
from balance.engine import Strategy
from balance.games import find_game
from balance.learning.chances import Chances
from balance.learning.network.model_file import read_model
from balance.learning.settings import LearnSpec
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.study import load_study
from balance.study.writing import changed_study
from tests.helpers import ROOT, assert_same, estimate

BRIEF = {"effort": 0.002}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught") / "out"
    return balance.learn("draft", effort=0.15, players=3, games=3000, out=folder)


def test_learn_says_how_strong_the_bot_is_and_what_it_does(taught):
    alone = estimate(taught, "bot_win", "learned", "learned among planner")
    outnumbered = estimate(taught, "bot_win", "planner", "planner among learned")
    assert alone.low > 1 / 3 > outnumbered.estimate
    first, second = taught.document.findings[:2]
    assert (
        f"is stronger than planner: alone against it, it wins {100 * alone.estimate:.1f}%" in first
    )
    assert "it chooses “" in second
    assert len(taught.learning_curve) == 10
    assert taught.learning_curve.trained_games.is_monotonic_increasing
    assert "learning-curve" in (taught.path / "report.md").read_text(encoding="utf-8")


def test_the_habits_add_up_to_the_moves_of_a_game(taught):
    habits = taught.habits
    kinds = habits[(habits.component == "") & (habits.stage == "")].set_index("kind")
    moves = estimate(taught, "rounds").estimate  # each seat picks once in a round
    assert kinds.learned.sum() == pytest.approx(moves) == kinds.scripted.sum()
    parts = habits[(habits.component != "") & (habits.stage != "")].groupby("kind").learned.sum()
    assert parts.to_dict() == pytest.approx(kinds.learned.to_dict())


def test_the_folder_keeps_the_model_and_opens_without_it_being_run(taught):
    stored = json.loads((taught.path / "manifest.json").read_text(encoding="utf-8"))
    digest = stored["bots"]["learned"]["model"]
    kept = taught.path / "models" / f"{digest[:16]}.npz"
    assert "models" not in stored
    assert kept.read_bytes() == (taught.path / "learned.npz").read_bytes()
    assert balance.load(taught.path).document.findings == taught.document.findings


def test_a_study_names_a_model_and_plays_the_same_games(taught, cli):
    Path("s.toml").write_text(
        f'game = "draft"\nplayers = 3\ngames = 3000\nbots = ["expert"]\n'
        f'[bot.expert]\nbase = "learned"\nmodel = {json.dumps(str(taught.path / "learned.npz"))}\n'
    )
    seats = taught.seats[taught.seats.variant == "baseline"]
    assert balance.run("s.toml").seats.score.tolist() == seats.score.tolist()
    done = cli("run", "s.toml", "--players", 2, "--no-report")
    assert "Note: expert plays with a model that was trained on other rules." in done.stderr


def test_a_bad_model_or_setting_is_named_before_any_game(taught, cli):
    Path("cut.npz").write_bytes((taught.path / "learned.npz").read_bytes()[:-9])
    for lines, message in {
        'game = "draft"\n[bot.x]\nmodel = "cut.npz"': "s.toml: bot.x: cut.npz: it is damaged",
        'game = "draft"\n[bot.x]\nmodel = "none.npz"': "none.npz",
        'game = "draft"\n[bot.x]\nbase = "learned"\nmodel = 3': "model: must be the path",
        'game = "draft"\n[learn]\nefort = 2': "effort",
        'game = "draft"\n[learn]\neffort = 0': "learn: effort: must be a number from",
    }.items():
        Path("s.toml").write_text(lines)
        done = cli("run", "s.toml")
        assert done.exit_code == 2
        assert message in done.stderr
    assert "needs seats that play against each other" in cli("learn", "co-op", "--exploit").stderr
    other = cli("learn", "draft", "--out", taught.path, "--seed", 77)
    assert "holds another study" in other.stderr
    assert "Checkpoint" not in other.stderr


def test_a_replay_has_each_seats_chance(taught, cli):
    chances = balance.load(taught.path).replay(4).chances
    wins = taught.seats.query("variant == 'baseline' and game == 4").win
    assert chances.iloc[-1].tolist() == pytest.approx(wins.tolist())
    assert chances.iloc[0].tolist() == pytest.approx([1 / 3] * 3, abs=0.15)
    late = [taught.replay(game).chances.iloc[-2:].to_numpy() for game in range(40)]
    assert np.mean([last_round @ result for last_round, result in late]) > 0.5
    done = cli("replay", taught.path, "--game", 4, "--picture", "g.png")
    assert "Turning points" in done.stdout
    assert Path("g-chances.png").read_bytes()[1:4] == b"PNG"


def test_turning_points_are_the_largest_swings_before_the_end():
    first = np.array([0.5, 0.55, 0.2, 0.25, 0.45, 0.4, 1.0])
    found = Chances("round", np.arange(1, 8), np.stack([first, 1 - first], axis=1), False)
    assert list(found.lines())[1:] == [
        "  1. From round 2 to 3, seat 2's chance goes from 45% to 80%.",
        "  2. From round 4 to 5, seat 1's chance goes from 25% to 45%.",
    ]


def test_a_replay_refuses_another_model_in_the_folder(tmp_path, taught):
    run = balance.run("draft", bots="learned", learn=BRIEF, games=5, out=tmp_path, report=False)
    (kept,) = (run.path / "models").iterdir()
    kept.write_bytes((taught.path / "learned.npz").read_bytes())
    with pytest.raises(InputError, match="not the model that played these games"):
        balance.load(tmp_path).replay(0)


def test_it_trains_once_for_all_cells_and_then_takes_the_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(
        "balance.learning.model_cache.cache_folder", lambda: tmp_path / "cache/loops"
    )
    Path("s.toml").write_text(
        'game = "draft"\nplayers = [2, 3]\ngames = 60\nbots = ["learned", "planner"]\n'
        '[learn]\neffort = 0.001\n[sweep]\n"cards.Library.cost" = [1, 3]\n'
    )
    first, second = (cli("run", "s.toml", "--out", out, "--no-report").stderr for out in "ab")
    assert first.count("Checkpoint 10 of 10") == 1
    assert "sets of rules" in first
    assert "Checkpoint" not in second
    assert_same(balance.load("a"), balance.load("b"))
    assert "Checkpoint" not in cli("run", "s.toml", "--bots", "learned", "--no-report").stderr
    assert len(list((tmp_path / "cache/models").glob("*/*.npz"))) == 1


def test_an_exploiter_finds_a_weak_table():
    results = balance.learn(
        "draft", exploit=True, effort=0.005, players=2, bots="random", games=500
    )
    assert estimate(results, "bot_win", "exploiter", "exploiter at the table").low > 0.6
    assert results.document.ranked[0].verdict == "exploitable"


def test_a_tuning_trains_over_its_ranges():
    results = balance.tune(
        "co-op",
        bots="learned",
        learn=BRIEF,
        games=400,
        trials=4,
        search={"ravens": {"min": 3, "max": 8}},
        targets={"success": {"min": 0.8}},
    )
    (stored,) = results.manifest.models.values()
    assert len(read_model(stored.to_bytes(), find_game("co-op")).training.rules) == 6


def test_a_tuned_study_still_finds_its_model(taught, cli):
    Path("m.npz").write_bytes((taught.path / "learned.npz").read_bytes())
    Path("s.toml").write_text('game = "draft"\n[bot.expert]\nmodel = "m.npz"\n')
    assert 'model = "../../m.npz"' in changed_study(load_study("s.toml"), None, {}, Path("a/b"))


def test_a_game_without_a_bot_is_told_of_it(cli):
    done = cli("run", ROOT / "tests/learning/kuhn.py", "--games", 20, "--no-report")
    assert "has no bot of its own" in done.stderr
    assert "--bots learned" in done.stderr


def test_another_bot_may_be_called_learned():
    bot = {"base": "fullest", "fullness": -1}
    style = load_study("co-op", {"bots": "learned", "bot": {"learned": bot}})
    assert style.bots["learned"].strategy.name == "fullest"
    own = Strategy("learned", "A plugin's own", None)
    assert replace(find_game("duel"), bots=(own,)).player("learned").strategy is own


def test_verify_covers_the_learned_bot(cli, monkeypatch):
    monkeypatch.setattr("balance.learning.teaching._DECISIONS_FOR_A_ROW", 2000)
    done = cli("verify", ROOT / "tests/learning/kuhn.py", "--bots", "learned")
    assert done.exit_code == 0
    assert "Kuhn poker passed" in done.stdout


def test_bench_times_play_and_training():
    work = [
        ready(replace(one, study=replace(one.study, learn=LearnSpec(**BRIEF))), RunOptions())
        for one in chosen_work(["draft"], ["learned"], None, [])
    ]
    figures = {figure.name: figure for figure in speeds(work, 2, range(2, 2), Progress())}
    for what in ("learned", "training"):  # it raises if a sample has another checksum
        one, two = (
            figures[f"draft, 4 players, {what}, {n}: game"] for n in ("1 thread", "2 threads")
        )
        assert one.checksum == two.checksum
        assert one.value > 0
