"""Sorting a sheet never changes a game, and a kernel can name a row."""

import random

import pytest

from balance import InputError
from balance.engine import (
    Array,
    BaseRules,
    Components,
    Parameters,
    column,
    names_of,
    plain_pack,
    row,
    table,
)
from balance.games import find_game, template_names
from balance.tables import DataFile


def sheet(*rows):
    return DataFile("cards.csv", "\n".join(["card,value,copies", *rows]).encode())


SPY, COOK, DUKE = "Spy,1,4", "Cook,2,3", "Duke,3,1"


def packer(own, **options):
    """Packs any sheet for a game whose own sheet is `own`."""

    class Cards(Components, room=6, **options):
        value: Array = column("Its number")
        copies: Array = column("Copies in the deck")
        duke: int = row("duke")

    class Court(Parameters):
        cards: DataFile = table(Cards, own, "The cards")

    class Rules(BaseRules):
        cards: Cards

    return lambda *rows: plain_pack(Rules)(Court(cards=sheet(*rows)), 2)


def test_a_named_row_is_found_wherever_it_stands():
    for rows, number in (((SPY, COOK, DUKE), 2), ((DUKE, SPY, COOK), 0)):
        cards = packer(sheet(*rows))(*rows).rules.cards
        assert (cards.duke, cards.value[cards.duke]) == (number, 3)


def test_a_sheet_without_a_named_row_is_refused():
    with pytest.raises(InputError, match=r"cards\.csv: it has no row 'duke', which the game's"):
        packer(sheet(SPY, COOK, DUKE))(SPY, COOK)


@pytest.mark.parametrize(
    ("rows", "names", "copies"),
    [
        ((DUKE, COOK, SPY), ["Spy", "Cook", "Duke"], [4, 3, 1]),
        ((DUKE, "Baker,2,5", SPY), ["Spy", "Baker", "Duke"], [4, 5, 1]),
        (("Z,9,7", DUKE, "A,9,6", SPY, COOK), ["Spy", "Cook", "Duke", "A", "Z"], [4, 3, 1, 6, 7]),
        ((DUKE, SPY), ["Spy", "Cook", "Duke"], [4, 0, 1]),
    ],
)
def test_rows_keep_the_numbers_that_they_have_in_the_games_own_sheet(rows, names, copies):
    setup = packer(sheet(SPY, COOK, DUKE))(*rows)
    assert setup.members["cards"] == names
    assert list(setup.rules.cards.copies[: len(names)]) == copies


def test_with_an_order_not_even_the_own_sheet_counts():
    rows = ["Card 10,5,1", DUKE, "Card 2,6,1", SPY]
    for ordered in (rows, rows[::-1]):
        setup = packer(sheet(*ordered), order=("Spy", "Cook"))(*ordered)
        assert setup.members["cards"] == ["Spy", "Card 2", "Card 10", "Duke"]


@pytest.mark.parametrize("name", template_names())
def test_a_templates_sheet_gives_the_same_rules_in_any_order(name):
    game = find_game(name)
    (info,) = (info for info in game.parameters.described().values() if info.about.table)
    header, *rows = info.default.content.splitlines()
    usual = game.prepare(game.parameters(), 2).rules
    in_file = [row.decode().partition(",")[0] for row in rows]
    assert list(names_of(info.about.table.components, usual)) == in_file
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        file = DataFile("sorted.csv", b"\n".join([header, *rows]))
        assert game.prepare(game.parameters.resolve({info.name: file}), 2).rules == usual
