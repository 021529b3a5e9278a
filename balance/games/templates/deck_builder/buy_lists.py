"""Bots as data. Each row of buy-lists.csv is one wish of one bot, and the first that holds wins.

card:               a card's name; or `any action`, `any treasure` or `any estate`, for one drawn
                    by lot among those that cost at most a coin less than the dearest it can buy
coins exactly:      it has just so many coins to spend
deck coins over:    all the treasures that it owns give more coins than this
last pile at most:  a pile that ends the game has at most so many cards left
treasures for each: it owns more than so many treasures for each copy of this card, or of this kind
"""

from collections import defaultdict
from functools import partial
from pathlib import Path

from balance.engine import Strategy, names_of
from balance.errors import InputError, located
from balance.tables import Column, DataFile, Row, find_row, read_table

from .bots import ANY, MAX_WISHES, UNSET, BuyList, follow_list
from .parts import KINDS, Cards, Rules

CONDITIONS = ("coins_exactly", "deck_coins_over", "last_pile_at_most", "treasures_for_each")
COLUMNS = (Column("bot"), Column("card"), *(Column(c, "", "whole", False) for c in CONDITIONS))
ANY_OF_KIND = [f"any {kind}" for kind in KINDS]


def read_bots(path: Path) -> tuple[Strategy, ...]:
    table, lists = read_table(DataFile.read(path.name, path.parent), COLUMNS), defaultdict(list)
    table.refuse_misspelled(CONDITIONS)
    for row in table:
        lists[row["bot"]].append(row)
        for condition in CONDITIONS:
            if not 0 <= (row[condition] or 0) <= 1000:
                raise row.error(f"'{condition}' must be 0 to 1000, not {row[condition]}")
    return tuple(strategy(name, rows) for name, rows in lists.items())


def strategy(name: str, rows: list[Row]) -> Strategy:
    if len(rows) > MAX_WISHES:
        raise InputError(f"{rows[-1].place}: {name} has more than the limit of {MAX_WISHES} rows")
    wishes = [row["card"] + ("*" if row.empty < set(CONDITIONS) else "") for row in rows]
    description = f"Buys the first that it can of: {', '.join(wishes)}"
    if any(wish.endswith("*") for wish in wishes):
        description += " (* under a condition)"
    return Strategy(name, description, follow_list, BuyList, prepare=partial(fill_list, rows))


def fill_list(rows: list[Row], rules: Rules, bot: BuyList) -> None:
    names = [*names_of(Cards, rules)]
    bot.length = len(rows)
    for wish, row in zip(bot.wishes, rows, strict=False):
        with located(row.place):
            name = find_row(row["card"], names + ANY_OF_KIND, "card")
        if name in names:
            wish.card = names.index(name)
        else:
            wish.card, wish.kind = ANY, ANY_OF_KIND.index(name)
        for condition in CONDITIONS:
            setattr(wish, condition, UNSET if row[condition] is None else row[condition])
