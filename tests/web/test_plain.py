"""A plain game on the page: its tables, its seat, and its author's mistakes."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from balance.web.workspace import Workspace
from tests.web.test_page import DROP, cell, click, press, show, slider

SCRIPT = """import balance


@balance.game(players=2)
def shop(game, coins=4, cards=balance.Sheet("cards.csv")):
    points = [0, 0]
    for _ in range(2):
        for seat in game.seats:
            game.tell(f"Secret of seat {seat + 1}", to=seat)
            affordable = [card for card in cards if card.cost <= coins]
            card = game.choose(seat, "buy", affordable, {"coins": 12 // (coins - 9) * 0 + coins})
            points[seat] += card.points + game.rng.randrange(3)
        game.end_round()
    return points


@shop.bot
def greedy(question, options, sees, rng):
    return max(options, key=lambda card: card.points)
"""
STUDY = 'game = "shop"\nplugins = ["shop.py"]\ngames = 200\npanel = false\nremedy = false'


@pytest.mark.slow
def test_a_plain_game_is_edited_played_from_a_seat_and_mended(visit, own_server, tmp_path):
    (script := tmp_path / "shop.py").write_text(SCRIPT)
    (tmp_path / "cards.csv").write_text("name,cost,points\nHut,1,1\nInn,3,2\nKeep,5,6\n")
    (tmp_path / "study.toml").write_text(STUDY)
    server = own_server("study.toml")
    page = visit(server)
    score = page.locator("#key [data-name=score] .level")
    moves = page.locator("#moves button")
    expect(score).to_have_text(re.compile(r"^[56]\."))
    slider(page, "Coins").fill("5")
    expect(score.last).to_have_text(re.compile(r"^1[34]\."))
    page.evaluate(DROP, {"own.csv": "Card;Price;Points\nHut;one;1\nInn;2;2\nFort;6;9\n"})
    page.get_by_label("What Price is").select_option("cost")
    click(page, "Write “1”")
    expect(cell(page, 1, 3)).to_contain_text("pp")

    show(page, "Take a seat")
    expect(page.locator("#view-seat")).to_have_attribute("aria-busy", "false")
    page.locator("#own-seat").select_option("2")
    click(page, "Start a game")
    expect(moves).to_have_text([re.compile("Hut"), re.compile("Inn")])
    expect(page.locator("#news p")).to_have_text(["Seat 1, buy: Inn.", "Secret of seat 2"])
    press(page, "Enter")
    expect(page.locator("#turn")).to_have_text("Round 2, move 4")
    with page.expect_event("dialog") as asking:
        page.once("dialog", lambda dialog: dialog.dismiss())
        click(page, "Start a game")
    assert "Give up the game" in asking.value.message
    slider(page, "Coins").fill("6")
    expect(page.locator("#version-title")).to_have_text("Coins 6")
    page.close()
    server.stop()
    server.start()
    page = visit(server)
    show(page, "Take a seat")
    expect(page.locator("#seat-tag")).to_contain_text("not the present one")
    click(page, "Take back")
    expect(page.locator("#said")).to_have_text(re.compile("Took back .*Hut"))
    for turn in ("Round 2, move 4", "The game is over"):
        click(page, "Hint")
        expect(page.locator("#moves .hinted")).to_contain_text(
            "Inn"
        )  # a later version has the Fort
        press(page, "Enter")
        expect(page.locator("#turn")).to_have_text(turn)
    expect(page.locator("#said")).to_contain_text("Seat 2 (you) scores")

    show(page, "Replays")
    expect(page.locator("#report")).to_be_enabled()
    click(page, "Replay")
    page.get_by_role("slider", name="Move").press("End")
    expect(page.locator("#earlier-words")).to_contain_text("Seat 2, buy: Fort.")

    slider(page, "Coins").fill("9")
    expect(page.locator("#traceback")).to_contain_text('"shop.py", line 11')
    expect(page.locator("#decision h2")).to_have_text("The game has failed")
    click(page, "Make it the baseline")
    expect(page.locator("#against")).to_have_text("This is the baseline.")
    slider(page, "Coins").fill("8")
    expect(page.locator("#problem")).to_contain_text("The baseline or a pin fails")
    script.write_text(f"{SCRIPT}oops = (")
    slider(page, "Coins").fill("7")
    expect(page.locator("#problem")).to_contain_text("shop.py, line 20: SyntaxError")
    expect(page.locator("#version-title")).to_have_text("Coins 7")
    script.write_text(SCRIPT.replace("coins - 9", "coins + 99"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#report")).to_be_enabled()
    expect(page.locator(".problem:is(p, pre):visible")).to_have_count(0)
    click(page, "Replay")
    expect(page.locator("#replay-tag")).to_have_text(page.locator("#version").inner_text())
    script.write_text(SCRIPT.replace("coins - 9", "coins + 98"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#replay-tag")).to_contain_text("before the game's files changed")


def test_the_result_at_a_seat_names_a_tie_break(desk_for, monkeypatch):
    Path("tie.py").write_text(
        "import balance\n@balance.game(players=2)\ndef tie(game):\n"
        "    return [(11, game.choose(0, 'keep', [1, 2])), (11, 0)]\n"
    )
    monkeypatch.setattr("tests.web.desk.Workspace", lambda: Workspace(None, ["tie.py"]))
    desk = desk_for("tie")
    first = desk.ask("POST", "~/seat", json={"version": 1, "seat": 1, "deal": 0})["moves"][0]
    move = {"kind": "move", "after": 0, "move": first["move"]}
    ending = desk.ask("POST", "~/seat/actions", json=move)["ending"]
    assert ["tie-break" in line for line in ending[-2:]] == [False, True]


def test_edits_follow_the_games_own_sheet_and_no_number_is_taken_for_zero(desk_for, monkeypatch):
    Path("shop.py").write_text(SCRIPT)
    (sheet := Path("cards.csv")).write_text("name,cost,points\nHut,1,1\nInn,3,2\nKeep,5,6\n")
    monkeypatch.setattr("tests.web.desk.Workspace", lambda: Workspace(None, ["shop.py"]))
    desk = desk_for("shop")
    desk.change(
        "cards", rows=[["Hut", "2", "1"], ["Keep", "5", "6"], ["Own", "1", "1"]], lines=[2, 4, 0]
    )
    sheet.write_text("name,cost,points\nWell,1,0\nHut,1,4\nInn,3,2\nKeep,5,20\n")
    desk.shown = desk.ask("POST", "~/refresh")
    assert list(map(",".join, desk.rows("cards"))) == [
        "Well,1,0",
        "Hut,2,4",
        "Keep,5,20",
        "Own,1,1",
    ]
    assert desk.shown["notes"] == ["cards.csv has changed.", "Your edits are carried over to it."]
    sheet.write_text("name,points,cost\nHut,4,1\n")
    assert "keeps its own rows" in desk.ask("POST", "~/refresh")["notes"][-1]
    table = desk.view("cards")["table"]
    desk.change("cards", rows=table["rows"][::-1], lines=table["lines"][::-1])
    assert "deals other games" in desk.shown["notes"][0]
    assert desk.drop({"new.csv": "name,cost,Stars\nHut,1,3\n"})["problem"]
    assert desk.view("cards")["faults"][0]["choices"] == [[2, "points"], [2, ""]]
    assert not desk.change("cards", chosen={2: ""})["problem"]
