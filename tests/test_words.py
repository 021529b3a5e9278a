"""Singulars, and the headings and units that are matched by them."""

import pytest

from balance.plain.sheets import components_of
from balance.tables import Column, DataFile
from balance.tables.columns import without_unit
from balance.words import singular

NOUNS = """cards card, cities city, Abilities Ability, keys key, zombies zombie, ties tie, dice die,
    boxes box, axes axe, classes class, churches church, bonuses bonus, houses house, heroes hero,
    shoes shoe, wolves wolf, knives knife, moves move, olives olive, species species, glass glass,
    status status, sheep sheep, surcharges surcharge"""


@pytest.mark.parametrize("pair", NOUNS.split(","), ids=str.strip)
def test_a_singular_is_a_word(pair):
    plural, one = pair.split()
    assert singular(plural) == one


def test_the_column_that_is_headed_by_the_tables_singular_names_the_rows():
    components, _ = components_of("cities", DataFile("c.csv", b"Land,City\nA,Rome\nB,Oslo\n"), {})
    assert ("land" in components.fields, "city" in components.fields) == (True, False)


@pytest.mark.parametrize(("cell", "read"), [("1 city", "1"), ("2 cities", "2"), ("2 m", "2 m")])
def test_a_unit_may_be_the_singular_of_its_column(cell, read):
    assert without_unit(cell, Column("cities")) == read
