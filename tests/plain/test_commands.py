"""Every command on a plain game, with components whose worth is known."""

from pathlib import Path

import pytest

import balance
from balance.questions.tuning.ranges import ranges_of_levers
from balance.study import load_study
from tests.helpers import ROOT, estimate

pytestmark = pytest.mark.slow

PIG = str(ROOT / "examples/plain_pig.py")


@pytest.fixture
def shop(script):
    """Each seat takes one of three cards, and adds it to a die. Only the Crown has points."""
    Path("cards.csv").write_text("name,points\nCrown,2\nHat,0\nCap,0\n")
    body = """
        taken = [game.choose(seat, "take", [*cards, cards[0]]) for seat in game.seats]
        return [card.points + game.rng.randint(1, 6) for card in taken]
    """
    below = """
        @toy.bot
        def idle(question, options, sees, rng, care=0.0):
            best = max(options, key=lambda card: card.points)
            return best if rng.random() < care else rng.choice(sorted(set(options)))
    """
    return script(body, "cards=balance.Sheet('cards.csv')", below=below)


def test_rows_are_tallied_as_the_stored_games_say(shop):
    results = balance.run(shop, games=3000, bots="random", report=False)
    assert estimate(results, "cards_offered", "Crown").estimate == 1
    taken = estimate(results, "cards_taken", "Crown")
    assert taken.low < 1 / 2 < taken.high
    by_card = results.estimate("win", ["held_cards"]).set_index("held_cards")
    assert by_card.estimate["Crown"] == pytest.approx(
        estimate(results, "cards_win", "Crown").estimate
    )
    assert by_card.n["Crown"] == round(taken.estimate * 6000)


def test_a_forced_row_shows_its_exact_worth(shop):
    """Two points more on a die win 28/36 of games, and two fewer 8/36."""
    exact = (2 / 3 * 28 / 36 + 1 / 3 / 2) - (2 / 3 / 2 + 1 / 3 * 8 / 36)
    found = balance.run(shop, games=6000).components.set_index("name")
    assert found.effect["Crown"] == pytest.approx(exact, abs=0.03)  # four standard errors
    assert found.high["Hat"] < 0


def test_a_row_that_is_only_played_is_given_no_worth(shop):
    Path(shop).write_text(Path(shop).read_text().replace('"take"', '"play"'))
    results = balance.run(shop, games=2000)
    assert results.decision.verdict != "change"
    assert "Crown" not in results.answer


def test_bans_noise_and_weights(shop):
    bots = {"keen": {"care": 1}, "banned": {"care": 1, "banned": ["cards.Crown"]}}
    bots["noisy"] = {"care": 1, "noise": 0.5}
    for bot, share in (("keen", 1), ("banned", 0), ("noisy", 0.75)):
        results = balance.run(shop, games=1500, bots=bot, bot=bots, report=False)
        taken = estimate(results, "cards_taken", "Crown")
        assert taken.low <= share <= taken.high < taken.low + 0.04


def test_a_cell_is_swept_and_priced(shop):
    swept = balance.run(shop, games=200, sweep={"cards.Crown.points": [2, 20]}, report=False)
    assert swept.seats.groupby("variant", observed=True).score.max().tolist() == [8, 8, 26]
    balance.price(shop, games=2000, column="points", only="Crown", out="out")
    assert "Crown,0" in Path("out/priced/cards.csv").read_text()


@pytest.mark.panel
def test_the_remedy_takes_a_teams_bonus_away(script):
    body = "return [game.rng.randint(1, 6) + bonus * (seat == 0) for seat in game.seats]"
    path = script(body, "bonus=1", "players=4, teams=('north', 'south')")
    results = balance.run(path, games=4000, panel=False)
    assert results.answer.startswith("The team “north” wins 6")
    assert results.decision.changes == {"bonus": (1, 0)}


def test_a_value_at_which_the_game_fails_is_named_and_is_not_searched(script):
    body = "return [max(game.rng.randint(1, 6) for _ in range(dice)) for seat in game.seats]"
    path = script(body, "dice=2, unused=1")
    with pytest.raises(balance.InputError, match="with 2 players and dice=0"):
        balance.run(path, rules={"dice": 0})
    assert [(one.name, one.low) for one in ranges_of_levers(load_study(path))] == [
        ("dice", 1),
        ("unused", 0),
    ]


def test_a_bot_is_tuned(shop):
    tuned = balance.tune(shop, bot="idle", games=1000, trials=12, out="out")
    assert (
        balance.run("out/tuned.toml", games=1, report=False).manifest.bots["idle"].weights["care"]
        > 0.3
    )
    assert tuned is not None


def test_the_starter_runs_with_each_command(cli):
    assert "Next: balance run mine/study.toml" in cli("init", "python", "mine").output
    small = "mine/study.toml", "--games", 60, "--no-report"
    for words, expected in (
        (("describe", "mine/market.py"), "cards.ROW.cost"),
        (("verify", "mine/market.py", "--deals", 1), "Market passed"),
        (("run", *small, "--out", "out"), "A game lasts 8 rounds"),
        (("ask", "out", "win", "--by", "held_cards"), "Palace"),
        (("replay", "out", "--plugin", "mine/market.py"), "Seat 4, buy: "),
        (("tournament", *small), "investor"),
        (("ablate", *small), "Palace"),
        (("drama", *small), "lead"),
        (("init", "mine/market.py", "copy"), "cards.csv"),
        (("run", "copy/study.toml", "--games", 1, "--no-report"), "Market"),
    ):
        done = cli(*words)
        assert (done.exit_code, expected in done.output) == (0, True), done.output


@pytest.mark.panel
def test_the_remedy_mends_pigs_seats_and_its_study_passes_check(cli):
    done = cli("run", PIG, "--games", 4000, "--set", "target=20", "--out", "out")
    assert "We suggest head start 0, " in done.output
    assert "Suspense" not in done.output
    assert cli("check", "out/suggested/study.toml", "--games", 200).exit_code in (0, 3)


def test_another_plugin_adds_a_bot(shop):
    Path("bots.py").write_text(
        "from toy import toy\n@toy.bot\ndef hatter(question, options, sees, rng):\n  return 'Hat'"
    )
    results = balance.run(shop, plugins="bots.py", bots="hatter", games=20, report=False)
    assert estimate(results, "cards_taken", "Hat").estimate == 1


def test_a_port_is_found_the_same_and_a_planted_change_is_not(cli, _no_trial):  # noqa: PT019
    for name, source in (("plain.py", PIG), ("port.py", ROOT / "examples/pig.py")):
        Path(name).write_text(Path(source).read_text())
    words = "verify", "plain.py", "--against", "port.py", "--games", 1000
    same = cli(*words)
    assert (same.exit_code, "No difference was found in 4,000 games" in same.output) == (0, True)
    Path("plain.py").write_text(Path(PIG).read_text().replace("randint(1, 6)", "randint(1, 7)"))
    other = cli(*words)
    assert (other.exit_code, "are not the same game" in other.output) == (1, True)


def test_kuhn_poker_has_its_exact_value_under_random_play():
    first = estimate(
        balance.run("openspiel:kuhn_poker", games=20_000, report=False), "seat_score", "1"
    )
    assert first.low < 1 / 8 < first.high < first.low + 0.05


def test_hearts_plays_and_reports_with_its_parameters_as_rules(cli):
    done = cli(
        "run", "openspiel:hearts", "--games", 40, "--sweep", "pass_cards=true,false", "--out", "out"
    )
    assert done.exit_code == 0
    assert balance.load("out").games.groupby("pass_cards").turns.mean().is_monotonic_increasing
    assert "Seat 4, move: " in cli("replay", "out", "--plugin", "openspiel:hearts").output
    assert "Did you mean 'hearts'?" in cli("run", "openspiel:heart").output
