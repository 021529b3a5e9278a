"""`balance play`, with piped input."""

import re
from pathlib import Path

import pytest

import balance
from balance.cli.keyboard import Keyboard
from balance.games import game_names, template_names
from balance.study import load_study
from tests.sitting.helpers import ALWAYS_THE_FIRST, ending


@pytest.mark.parametrize("name", [*game_names(), *template_names()])
def test_scripted_input_plays_to_the_end_and_into_a_log(name, play):
    flags = "--players", 2, "--seed", 3, "--no-review", "--log", "log.csv"
    result = play(f"hint\n{ALWAYS_THE_FIRST}", name, *flags)
    assert result.exit_code == 0, result.stderr
    assert " would " in result.stdout
    score = re.search(r"Seat 1 \(you\) scores (-?\d+)", result.stdout)[1]
    sheet = load_study(name, {"playtests": "log.csv", "players": 2}).playtests
    assert (sheet.values_of("score"), sheet.notices) == ([int(score)], [])


def test_undo_keeps_the_luck_and_the_bots_whims(play):
    study = "deck-builder", "--seed", 3, "--bots", "random", "--no-review"
    detour = play(f"undo\n1\n2\nhint\n2\nundo\nundo\n{ALWAYS_THE_FIRST}", *study)
    assert "There is no move to take back" in detour.stdout
    assert detour.stdout.count("Took back") == 2
    assert ending(detour) == ending(play(ALWAYS_THE_FIRST, *study))


def test_an_interrupted_game_goes_on_as_it_would_have_and_is_logged_once(play):
    study, saved = ("draft", "--seed", 3, "--set", "hands=1"), "reports/saved-games/draft.json"
    assert f"To go on: balance play {Path(saved)}" in play("2\n1\nquit\n", *study).stdout
    resumed = play(ALWAYS_THE_FIRST, saved, "--no-review", "--log", "log.csv")
    assert "move 5:" not in resumed.stdout
    whole = play(f"2\n{ALWAYS_THE_FIRST}", *study, "--no-review")
    assert ending(resumed).startswith(ending(whole))
    play("", saved, "--no-review", "--log", "log.csv")
    assert len(Path("log.csv").read_text().splitlines()) == 2
    kept = Path(saved).read_bytes()
    assert "== Round 2, move 5: seat 1" in play("1\n", saved, "--move", 5).stdout
    assert Path(saved).read_bytes() == kept


def test_a_stored_game_is_taken_over_at_any_move(play):
    results = balance.run("draft", bots=["planner", "random"], games=20, out="run", report=False)
    story = results.replay(17).story
    last = play("quit\n", "run", "--game", 17, "--seat", 4, "--move", len(story.moves)).stdout
    assert story.position_after(len(story.moves) - 1)[-1].replace("4:", "4 (you):") in last.replace(
        "\n    ", " "
    )
    assert "== Round 7, move 25" in play("", "run", "--game", 17, "--round", 7).stdout


def test_people_at_one_keyboard_take_turns_and_see_no_secret_choice(play):
    said = play("feint\nguard\n", "duel", "--seat", "1,2", "--seed", 1).stdout
    before, after = said.split("Seat 2> guard")
    assert "Seat 1 chooses in secret" in before
    assert "feints" not in before
    assert "Seat 1 feints.\nSeat 2 guards." in after


def test_the_review_finds_the_worst_moves(play):
    said = play("sell\n1\n" * 6, "draft", "--seed", 3, "--players", 2, "--set", "hands=1").stdout
    assert re.search(r"1\. Move \d+, in round \d: seat 1 chose “sell \w+”\. “buy", said)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--seat", 5), "there is no seat 5 in a game of 4 players"),
        (("--seat", "me"), "--seat takes numbers"),
        (("--bots", "planer"), "Did you mean 'planner'?"),
        (("--variant", "x"), "unknown variant 'x'"),
        (("--move", 999), "no move 999; it has 72 moves"),
        (("--round", 99), "no round 99; its last is 18"),
        (("--log", "mine.csv"), "it is no log that balance play keeps"),
    ],
)
def test_bad_input_is_refused_before_play(words, message, play):
    Path("mine.csv").write_text("rounds\n12\n")
    result = play(ALWAYS_THE_FIRST, "draft", *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert Path("mine.csv").read_text() == "rounds\n12\n"


def test_a_saved_game_goes_on_under_new_rules_and_its_file_is_kept(play):
    Path("study.toml").write_text('game = "draft"\n[rules]\nincome = 5\n')
    play("1\n", "study.toml")
    Path("study.toml").write_text('game = "draft"\n[rules]\nincome = 6\n')
    kept = (saved := Path("reports/saved-games/draft.json")).read_bytes()
    result = play("1\n", saved)
    assert "have changed since this game was saved" in result.stderr
    assert "== Round 2" in result.stdout
    assert saved.read_bytes() == kept


def test_a_retried_game_is_not_logged_again(play):
    play(ALWAYS_THE_FIRST, "duel", "--seed", 1, "--no-review", "--log", "log.csv")
    play("quit\n", "reports/saved-games/duel.json", "--move", 3)
    play(ALWAYS_THE_FIRST, "reports/saved-games/duel-2.json", "--no-review", "--log", "log.csv")
    assert len(Path("log.csv").read_text().splitlines()) == 2
    assert "is a log of duel" in play("", "draft", "--log", "log.csv").stderr


def test_the_picture_hides_a_hand_while_the_keyboard_is_passed(play, monkeypatch):
    drawn, read = [], Keyboard._read
    monkeypatch.setattr(Keyboard, "_is_live", property(lambda _: True, lambda *_: None), False)
    monkeypatch.setattr(Keyboard, "_draw", lambda _, picture: drawn.append(picture.name))
    monkeypatch.setattr(Keyboard, "_read", lambda k, p: drawn.append(p[:4]) or read(k, p))
    play("1\n\n", "draft", "--seat", "1,3", "--picture", "table.png")
    assert drawn == ["board", "Seat", "curtain", "Pass", "board", "Seat"]


def test_a_log_that_a_spreadsheet_saved_is_added_to_and_other_rules_are_left_out(play):
    study = "duel", "--no-review", "--log", "log.csv"
    play(ALWAYS_THE_FIRST, *study)
    saved = Path("log.csv").read_text().replace(",", ";").replace(".", ",").strip()
    Path("log.csv").write_text(saved.replace("\n", ";notes\n") + ";schön", "utf-8-sig")
    play(ALWAYS_THE_FIRST, *study)
    play(ALWAYS_THE_FIRST, *study, "--set", "clash=2")
    results = balance.run("duel", games=200, playtests="log.csv")
    assert "Left out: 1 game under other rules" in " ".join(results.document.notices)
    assert any(re.match(r"In \d+ choices of 2 games", text) for text in results.findings)
