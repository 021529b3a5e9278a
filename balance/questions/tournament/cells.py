"""The matches of a tournament."""

from collections.abc import Iterator
from itertools import combinations, permutations

from balance.errors import InputError
from balance.study import Study
from balance.study.designs import Added, alone, line_up, scripted_bots
from balance.study.lineups import seatings


def matches(study: Study, players: int) -> Iterator[Added]:
    """Among the study's bots if it names several, and otherwise among all."""
    if players < 2:
        raise InputError("a tournament needs at least two players")
    entrants = line_up(study)
    if len(entrants) == 1:
        entrants = list(
            ({bot.name: bot for bot in scripted_bots(study)} | dict(study.bots)).values()
        )
    for one, other in combinations(entrants, 2):
        named = {one.name: one, other.name: other}
        tables = [[named[name] for name in order] for order in seatings(list(named), players)]
        yield Added(f"{one.name} vs {other.name}", tables, "pair", (one, other))
    for one, field in permutations(entrants, 2) if players > 2 else ():
        name = f"{one.name} among {field.name}"
        yield Added(name, alone(one, field, players), "field", (one, field))
