"""What a designer can change: the columns of trees.csv, and the numbers of the rules."""

from pathlib import Path

from balance.engine import RULES, Array, BaseRules, Components, Parameters, column, parameter, table
from balance.tables import DataFile

# These rows are numbered first, and any others by name, so sorting the sheet changes no game.
ORDER = ("Apple", "Pear", "Cherry", "Plum")


class Trees(Components, room=12, order=ORDER):
    fruit: Array = column("Fruit on it at the start", low=1, high=99)


class Orchard(Parameters):
    trees: DataFile = table(Trees, Path(__file__).with_name("trees.csv"), "The trees", RULES)
    ravens: int = parameter(5, "Ravens that lose the game", RULES, low=1, high=99)
    basket: int = parameter(1, "Fruit that a basket takes", RULES, low=1, high=9)


class Rules(BaseRules):  # each field is filled from the parameter of its name
    trees: Trees
    ravens: int
    basket: int
