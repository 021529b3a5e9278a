"""`init TEMPLATE --from FILE` gives a study that plays."""

from pathlib import Path

import pytest

import balance
from balance.engine.playing.simulator import Simulator
from balance.study import load_study
from tests.study.books import ods


def started(cli, template, content, source="mine.csv", folder="new"):
    path = Path(source.partition("#")[0])
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    result = cli("init", template, folder, "--from", source)
    assert result.exit_code == 0, result.output
    return load_study(f"{folder}/study.toml"), result.stdout


def finishes(study):
    cell, simulator = study.cells[0], Simulator(study.game)
    batch = simulator.batch(cell.setup.rules, cell.seatings[:1], 1, range(1))
    return simulator.play(batch, interpreted=True).games["finished"].all()


def long_list(rows):
    return "Name,Cost,VP\n" + "".join(f"Card {n},{n % 5},{n % 7}\n" for n in rows)


@pytest.mark.parametrize("rows", [100, 300, 1000])
def test_a_long_list_gets_its_room(cli, rows):
    study, told = started(cli, "draft", long_list(range(rows)))
    cards = study.cells[0].setup.rules.cards
    assert (cards.kinds, sum(cards.copies), cards.points[rows - 1]) == (rows, rows, (rows - 1) % 7)
    assert f"Read mine.csv as the cards: {rows:,} rows with {rows:,} copies." in told


@pytest.mark.parametrize(
    ("template", "table", "head", "row"),
    [
        ("deck-builder", "cards", "Name,Type,Cost,Pile,Start\nBit,treasure,0,9,7", "action,3,2,"),
        ("co-op", "trees", "Tree,Fruit\nOak,2", "1"),
    ],
)
def test_other_templates_take_a_long_list_too(cli, template, table, head, row):
    study, _ = started(cli, template, head + "".join(f"\nNo {n},{row}" for n in range(299)))
    assert study.cells[0].setup.rules[table].kinds == 300


def test_a_small_deck_gets_fewer_hands_in_any_order(cli):
    study, told = started(cli, "draft", long_list(range(50)))
    assert "only 50 cards, so the study sets hands = 2 and hand_size = 6" in told
    assert finishes(study)
    backwards, _ = started(cli, "draft", long_list(range(50)[::-1]), folder="other")
    assert backwards.cells[0].setup.rules.raw.tobytes() == study.cells[0].setup.rules.raw.tobytes()


def test_init_says_what_it_read_and_what_it_left(cli):
    book = ods([("Name", "Type", "Qty", "🪙/⭐"), ("Inn", "house", 80, 2)])
    study, told = started(cli, "draft", book, "mine.ods#Cards#cost=🪙/⭐")
    assert "Its columns are cost (from '🪙/⭐'), name, copies (from 'Qty')." in told
    assert "Columns that are not used: 'Type' (house)." in told
    assert study.cells[0].setup.rules.cards.cost[0] == 2


@pytest.mark.parametrize(
    ("template", "content"),
    [
        (
            "deck-builder",
            "Name,Type,Cost,Pile,Start,Coins,VP\nBit,treasure,0,40,7,1,\nBar,treasure,4,9,,3,\n"
            "Hall,estate,6,8,3,,4\n",
        ),
        ("duel", "Hero,HP,Strike,Feint,Guard\nRed,9,3,2,2\nBlue,8,2,3,3\n"),
        ("co-op", "Tree,Fruit\n" + "".join(f"Fig {n},1\n" for n in range(20))),
    ],
)
def test_nothing_names_the_templates_own_rows_any_more(cli, template, content):
    assert finishes(started(cli, template, content)[0])


@pytest.mark.slow
def test_the_buy_lists_do_not_choke_on_cheap_estates(cli):
    cards = (
        "Name,Type,Cost,Pile,Start,Coins,VP\nBit,treasure,0,40,7,1,\nBar,treasure,5,30,,3,\n"
        "Shed,estate,2,8,3,,1\nHall,estate,8,8,,,6\n"
    )
    started(cli, "deck-builder", cards)
    results = balance.run("new/study.toml", games=200, panel=False, experiments=False)
    assert results.games.finished.mean() > 0.98


@pytest.mark.parametrize(
    ("template", "content", "message"),
    [
        ("draft", long_list(range(1025)), "mine.csv: Draft needs 1 to 1,024 rows, not 1,025"),
        ("draft", long_list(range(3)), "mine.csv: 4 players need 4 cards, but the deck has 3"),
        ("deck-builder", "Name,Type,Cost\nBit,treasure,1\n", "the starting deck is empty"),
        ("duel", "Hero,HP,Strike,Feint,Guard\nRed,9,3,2,2\n", "Duel needs 2 to 24 rows, not 1"),
    ],
    ids=lambda value: value[:12],
)
def test_a_sheet_that_cannot_play_is_refused_at_once(cli, template, content, message):
    Path("mine.csv").write_text(content)
    assert message in cli("init", template, "new", "--from", "mine.csv").stderr
    assert not Path("new").exists()


def test_a_deck_builder_takes_victory_cards_and_names_the_missing_columns(cli):
    cards = (
        "Name,Type,Cost,Pile,Start,Coins,VP,Cards,Actions,Buys\n"
        "Bit,Money,0,40,7,1\nHall,Victory,6,8,3,,4\n"
    )
    study, told = started(cli, "deck-builder", cards)
    assert list(study.cells[0].setup.rules.cards.kind[:2]) == [0, 1]
    assert "no column for ends_game or staple, so every row has ends_game = false and" in told
