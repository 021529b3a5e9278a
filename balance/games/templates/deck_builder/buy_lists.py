"""Bots as data. Each row of buy-lists.csv is one wish of one bot, and the first that holds wins.

card:               a card's name; or `any action`, `any treasure` or `any estate`, for one drawn
                    by lot among those that cost at most a coin less than the dearest it can buy
coins exactly:      it has just so many coins to spend
deck coins over:    all the treasures that it owns give more coins than this
last pile at most:  a pile that ends the game has at most so many cards left
treasures for each: it owns more than so many treasures for each copy of this card, or of this kind
"""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial

from balance.engine import Strategy, names_of
from balance.engine.authoring.base import member_names
from balance.errors import located
from balance.tables import Column, DataFile, Spellings, find_row, read_table

from .bots import ANY, MAX_WISHES, UNSET, BuyList, follow_list
from .parts import KINDS, Cards, Rules

CONDITIONS = ("coins_exactly", "deck_coins_over", "last_pile_at_most", "treasures_for_each")
COLUMNS = (Column("bot"), Column("card"), *(Column(c, "", "whole", False) for c in CONDITIONS))
ANY_OF_KIND = [f"any {kind}" for kind in KINDS]


def read_bots(file: DataFile) -> tuple[Strategy, ...]:
    """Make a bot for each name in the game's own file. A study may give them other rows."""
    names = dict.fromkeys(row["bot"] for row in read_table(file, COLUMNS))
    description = "Buys the first that it can of its rows in the buy lists"
    return tuple(
        Strategy(name, description, follow_list, BuyList, prepare=partial(fill_list, name))
        for name in names
    )


def read_wishes(file: DataFile, bots: Sequence[Strategy]) -> list[str]:
    """Check the rows, and return each as a text, in which form a set-up takes them to the bots."""
    table, names = read_table(file, COLUMNS), Spellings([bot.name for bot in bots])
    table.refuse_misspelled(CONDITIONS)
    wishes, counts = [], Counter[str]()
    for row in table:
        bot = names.find(row["bot"], "bot", row)
        counts[bot] += 1
        if counts[bot] > MAX_WISHES:
            raise row.error(f"{bot} has more than the limit of {MAX_WISHES} rows")
        for condition in CONDITIONS:
            if not 0 <= (row[condition] or 0) <= 1000:
                raise row.error(f"'{condition}' must be 0 to 1000, not {row[condition]}")
        wishes.append(json.dumps(row.values | {"bot": bot, "place": row.place}))
    return wishes


def fill_list(name: str, rules: Rules, bot: BuyList) -> None:
    cards = [*names_of(Cards, rules)]
    rows = [row for row in map(json.loads, member_names(rules)["wishes"]) if row["bot"] == name]
    bot.length = len(rows)
    for wish, row in zip(bot.wishes, rows, strict=False):
        with located(row["place"]):
            card = find_row(row["card"], cards + ANY_OF_KIND, "card")
        if card in cards:
            wish.card = cards.index(card)
        else:
            wish.card, wish.kind = ANY, ANY_OF_KIND.index(card)
        for condition in CONDITIONS:
            setattr(wish, condition, UNSET if row[condition] is None else row[condition])
