"""Tables of components: their files, their cells as parameters, and bans on one row."""

from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError
from balance.engine import names_of
from balance.engine.authoring.narration import components_in
from balance.engine.authoring.taking import taken_tables
from balance.games import find_game
from balance.study import load_study
from tests.helpers import ROOT, assert_same, estimate, new_match, play

CARDS = (ROOT / "balance/games/templates/draft/cards.csv").read_text()


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rules_of(name, **rules):
    game = find_game(name)
    return game.prepare(game.parameters.resolve(game.checked(rules, Path())), 4).rules


def test_a_sheet_is_read_whatever_its_order_headings_and_format():
    sheet = pd.DataFrame({"Price": [3, None], "Title": ["Inn", "Hütte"], "Quantity": [40, 50]})
    sheet.to_excel("cards.xlsx", index=False)
    sheet.to_csv("cards.csv", index=False, sep=";", encoding="utf-16")
    for file in ("cards.xlsx", "cards.csv"):
        rules = rules_of("draft", cards=file)
        cards = rules.cards
        assert list(names_of(type(cards), rules)) == ["Hütte", "Inn"]
        assert (cards.kinds, cards.copies[0], cards.cost[1], cards.cost[0]) == (2, 50, 3, 0)
        assert cards.set_size[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cost", "cots", "row 1: unknown column 'cots'. Did you mean 'cost'"),
        ("copies", "kopies", "unknown column 'kopies'. Did you mean 'copies'"),
        ("Tower,8,4", "Tower,8,four", "row 4: 'cost' must be a number, not 'four'"),
        ("Tower,8,4", "Tower,8,400", r"row 4: 'cost': 400 is out of range \(0 to 50\)"),
        ("Tower,8", "Tower,", "row 4.*'copies'"),
        ("Tower", "MILL", "row 4: 'MILL' is in row 3 already"),
        ("Tower", "".join(f"Card {n},1,1,1,,,,\n" for n in range(40)) + "Tower", "room for 48"),
    ],
)
def test_a_wrong_sheet_is_refused_with_its_place(old, new, message):
    Path("cards.csv").write_text(CARDS.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_study("draft", {"rules": {"cards": "cards.csv"}})


@pytest.mark.parametrize(
    ("game", "name", "value", "message"),
    [
        ("draft", "card.Mill.cost", 1, "unknown table 'card'. Did you mean 'cards'"),
        ("draft", "cards.Mil.cost", 1, "unknown row 'Mil'. Did you mean 'Mill'"),
        ("draft", "cards.Mill.cots", 1, "unknown column 'cots'. Did you mean 'cost'"),
        ("draft", "cards.Mill", 1, "write cards.ROW.COLUMN"),
        ("draft", "cards.Mill.cost", -1, "-1 is out of range"),
        ("deck-builder", "cards.Smith.kind", "acton", "Did you mean 'action'"),
        ("ticket-to-ride", "tickets.New York-Seatle.points", 1, "mean 'New York–Seattle'"),
        ("ticket-to-ride", "extra_cards.0", 1, "numbered from 1"),
        ("ticket-to-ride", "extra_cards.6", 1, "has no seat 6"),
        ("ticket-to-ride", "trains.2", 1, "no list or table"),
    ],
)
def test_a_wrong_cell_is_refused_with_the_nearest_name(game, name, value, message):
    with pytest.raises(InputError, match=message):
        load_study(game, {"rules": {name: value}})


@pytest.mark.parametrize(
    ("game", "table", "cell", "value", "old", "new"),
    [
        ("templates/draft", "cards", " mill .Cost", 3, "Mill,10,2", "Mill,10,3"),
        (
            "ticket_to_ride",
            "tickets",
            "new york - seattle.points",
            9,
            "New York,Seattle,22",
            "New York,Seattle,9",
        ),
    ],
)
def test_a_cell_plays_as_the_edited_file_does(game, table, cell, value, old, new):
    text = next((ROOT / "balance/games" / game).rglob(f"{table}.csv")).read_text("utf-8")
    assert old in text
    Path("edited.csv").write_text(text.replace(old, new), "utf-8")
    name = Path(game).name.replace("_", "-")
    by_cell = balance.run(name, games=200, rules={f"{table}.{cell}": value})
    assert_same(by_cell, balance.run(name, games=200, rules={table: "edited.csv"}))
    assert not by_cell.seats.equals(balance.run(name, games=200).seats)


@pytest.mark.parametrize(
    ("game", "cell", "value"),
    [
        ("ticket-to-ride", "routes.Denver–Omaha.length", 2),
        ("taschkent", "regions.3.huts", 5),
        ("zug-nach-westen", "tiles.{}.count", 30),
    ],
)
def test_a_cell_of_a_built_in_table_reaches_the_rules(game, cell, value):
    if "{}" in cell:
        parameters = find_game(game).parameters()
        cell = cell.format(next(iter(parameters.described()["tiles"].about.table.rows(parameters))))
    assert rules_of(game, **{cell: value}) != rules_of(game)


def test_an_element_leaves_the_rest_of_its_list():
    rules = rules_of("ticket-to-ride", **{"extra_cards.2": 3})
    assert rules == rules_of("ticket-to-ride", extra_cards=[0, 3, 0, 0])


def test_a_swept_ticket_is_shown_in_the_report(cli):
    sweep = "tickets.New York–Seattle.points=14..22:4"
    output = cli(
        "run", "ticket-to-ride", "--games", 3000, "--sweep", sweep, "--out", "o", "--details"
    ).stdout
    assert "New York–Seattle, with four players. Win share of a seat that is dealt" in output
    results = balance.load("o")
    assert set(results.games["tickets.New York–Seattle.points"]) == {14, 18, 22}
    assert "wins" in str(results.replay(0, variant="tickets.New York–Seattle.points=14"))


def test_a_cell_is_tuned():
    search = {"heroes.Monk.health": {"min": 12, "max": 24}}
    targets = {"role_win.Monk": {"min": 0.45, "max": 0.55}}
    rules = {"heroes.Monk.health": 5}
    results = balance.tune(
        "duel", games=4800, trials=11, rules=rules, search=search, targets=targets
    )
    assert list(results.tuned) == list(search)
    tuned = balance.run("duel", games=12_000, rules=results.tuned)
    assert 0.44 < estimate(tuned, "role_win", "Monk").estimate < 0.56


def taken_by_first_seat(game, bot, deals):
    """What it took at decisions where it could have taken nothing, or something else."""
    bots = [bot, *[game.default_bot] * 2]
    for deal in range(deals):
        match = new_match(game, len(bots), deal)
        for move in play(game, bots, range(deal, deal + 1), traced=True).moves:
            kind = game.move_kinds[move % 32]
            if match.state.seat == 0 and kind in game.takes:
                table = game.takes[kind].table
                for name in components_in(game, match.state, match.rules, move):
                    yield f"{table}.{name}"
            match.game.apply(match.state, match.rules, move, match.luck)


@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.parametrize("name", ["draft", "deck-builder", "ticket-to-ride", "taschkent"])
def test_a_banned_component_is_left_alone(name):
    game = find_game(name)
    table = next(table for table in taken_tables(game) if table != "tickets")
    taken = [row for row in taken_by_first_seat(game, game.default_bot, 6) if table in row]
    favourite = max(sorted(taken), key=taken.count)
    banned = game.player(game.default_bot, "without", [favourite])
    rest = set(taken_by_first_seat(game, banned, 6))
    assert favourite not in rest
    assert rest & set(taken)


@pytest.mark.parametrize(
    ("ban", "message"),
    [
        ("cards.Palce", "bot.picky: cards.Palce: unknown row 'Palce'. Did you mean 'Palace'"),
        ("crds.Palace", "Did you mean 'cards'"),
        ("cards", "names one row"),
    ],
)
def test_a_wrong_ban_is_refused(ban, message):
    with pytest.raises(InputError, match=message):
        load_study("draft", {"bots": ["picky"], "bot": {"picky": {"banned": [ban]}}})
