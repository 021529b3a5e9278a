"""What a designer can change: the columns of heroes.csv, and the numbers of the rules."""

from pathlib import Path

from balance.engine import Array, BaseRules, Components, Parameters, column, parameter, table
from balance.tables import DataFile

# These rows are numbered first, and any others by name, so sorting the sheet changes no game.
ORDER = ("Knight", "Rogue", "Monk", "Witch")


class Heroes(Components, room=24, order=ORDER):
    health: Array = column("Health at the start", low=1, high=999, aliases="hp,hit points")
    strike: Array = column("Damage of a strike against a feint", low=0, high=99)
    feint: Array = column("Damage of a feint against a guard", low=0, high=99)
    guard: Array = column("Damage of a guard against a strike", low=0, high=99)
    special: Array = column("Damage of its special attack, unless guarded", 0, low=0, high=99)
    specials: Array = column("Special attacks that it has in a game", 0, low=0, high=20)


class Duel(Parameters):
    heroes: DataFile = table(Heroes, Path(__file__).with_name("heroes.csv"), "The heroes")
    clash: int = parameter(1, "Damage to both when both strike", low=0, high=99)
    rounds: int = parameter(30, "Rounds after which the healthier hero wins", low=1, high=500)


class Rules(BaseRules):  # each field is filled from the parameter of its name
    heroes: Heroes
    clash: int
    rounds: int
