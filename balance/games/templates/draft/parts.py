"""What a designer can change: the columns of cards.csv, and the numbers of the rules."""

from pathlib import Path

from balance.engine import Array, BaseRules, Components, Parameters, column, parameter, table
from balance.tables import DataFile

# These rows are numbered first, and any others by name, so sorting the sheet changes no game.
ORDER = (
    "Cottage", "Mill", "Tower", "Palace", "Mine", "Harbour",
    "Vineyard", "Sheepfold", "Library", "Guard", "Banner",
)  # fmt: skip


class Cards(Components, room=48, order=ORDER):
    copies: Array = column("Copies in the deck", low=0, high=200)
    cost: Array = column("Coins to pay for it", 0, low=0, high=50, aliases="price")
    points: Array = column("Points for each copy", 0, low=-99, high=99, aliases="vp,victory points")
    coins: Array = column("Coins that its buyer gets at once", 0, low=0, high=50)
    set_size: Array = column("Copies that make a set", 1, low=1, high=20)
    set_points: Array = column("Points for each whole set", 0, low=-99, high=99)
    majority: Array = column("Points for having most copies; ties share", 0, low=-99, high=99)


class Draft(Parameters):
    cards: DataFile = table(Cards, Path(__file__).with_name("cards.csv"), "The card list")
    hand_size: int = parameter(6, "Cards in a new hand", low=1, high=20)
    hands: int = parameter(3, "Hands that each player is dealt in a game", low=1, high=10)
    income: int = parameter(7, "Coins that come with each new hand", low=0, high=99)
    sale_price: int = parameter(2, "Coins for selling a card", low=0, high=20)
    coins_per_point: int = parameter(2, "Coins that score a point at the end", low=1, high=99)


class Rules(BaseRules):  # each field is filled from the parameter of its name
    cards: Cards
    hand_size: int
    hands: int
    income: int
    sale_price: int
    coins_per_point: int
