"""What a designer can change: the columns of cards.csv, and the numbers of the rules."""

from pathlib import Path

from balance.engine import Array, BaseRules, Components, Parameters, column, parameter, table
from balance.tables import DataFile

KINDS = ("treasure", "estate", "action")
TREASURE, ESTATE, ACTION = range(len(KINDS))
OTHER_WORDS = {"victory": "estate", "vp": "estate", "money": "treasure", "coin": "treasure"}

# These rows are numbered first, and any others by name, so sorting the sheet changes no game.
ORDER = (
    "Copper", "Silver", "Gold", "Small estate", "Middle estate", "Large estate",
    "Smith", "Almanac", "Relay", "Carter", "Workroom", "Stall", "Feast day",
)  # fmt: skip


class Cards(Components, room=32, order=ORDER):
    kind: Array = column(
        "A treasure gives its coins from the hand",
        choices=KINDS,
        aliases="type",
        synonyms=OTHER_WORDS,
    )
    cost: Array = column("Coins to pay for it", low=0, high=50, aliases="price")
    pile: Array = column("Copies in the supply", low=0, high=200, counts_copies=True)
    start: Array = column("Copies in each starting deck", 0, low=0, high=50)
    coins: Array = column("Coins that it gives", 0, low=0, high=50)
    points: Array = column("Points for owning it", 0, low=-99, high=99, aliases="vp,victory points")
    cards: Array = column("Cards that an action draws", 0, low=0, high=20)
    actions: Array = column("Further actions that an action gives", 0, low=0, high=20)
    buys: Array = column("Further purchases that an action gives", 0, low=0, high=20)
    ends_game: Array = column("The game ends when its pile is empty", False, kind=bool)
    staple: Array = column("The game is built on it, so reports do not judge it", False, kind=bool)


class DeckBuilder(Parameters):
    cards: DataFile = table(Cards, Path(__file__).with_name("cards.csv"), "The card list")
    buy_lists: DataFile = parameter(
        DataFile.read("buy-lists.csv", Path(__file__).parent),
        "What each bot buys: the first of its rows that it can",
    )
    hand_size: int = parameter(5, "Cards in a fresh hand", low=1, high=20)
    empty_piles: int = parameter(3, "Empty piles that end the game", low=1, high=32)
    more_estates: int = parameter(
        2, "Added to each estate pile for each player beyond two", low=0, high=20
    )
    max_rounds: int = parameter(100, "Rounds after which a game is capped", low=1, high=1000)


class Rules(BaseRules):  # each field is filled from the parameter of its name
    cards: Cards
    hand_size: int
    empty_piles: int
    more_estates: int
    max_rounds: int
