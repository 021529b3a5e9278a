"""The matches of a tournament."""

from collections.abc import Iterator
from itertools import combinations, permutations

from balance.engine import Cooperative, Teams
from balance.engine.authoring.description import CHOICES
from balance.errors import InputError
from balance.study import Study
from balance.study.designs import Added, alone, line_up, scripted_bots
from balance.study.lineups import seatings


def matches(study: Study, players: int) -> Iterator[Added]:
    """Yield the tournament's cells at this player count.

    The entrants are the study's bots if it names several, and otherwise all bots.
    """
    study.game.require(CHOICES, "a tournament")
    together = isinstance(study.game.outcome, Cooperative)
    if players < 2 and not together:
        raise InputError("a tournament needs at least two players")
    entrants = line_up(study)
    if len(entrants) == 1:
        entrants = list(
            ({bot.name: bot for bot in scripted_bots(study)} | dict(study.bots)).values()
        )
    if together:
        yield from (Added(f"table of {b.name}", [[b] * players], "table", (b,)) for b in entrants)
        return
    sides = _sides(study, players)
    for one, other in combinations(entrants, 2):
        named = {one.name: one, other.name: other}
        orders = seatings(list(named), max(sides) + 1)
        tables = [[named[order[side]] for side in sides] for order in orders]
        yield Added(f"{one.name} vs {other.name}", tables, "pair", (one, other))
    for one, field in permutations(entrants, 2) if players > 2 else ():
        name = f"{one.name} among {field.name}"
        yield Added(name, alone(one, field, players), "field", (one, field))


def _sides(study: Study, players: int) -> list[int]:
    """For each seat, the side that one bot plays: its team where teams go by seat, else itself."""
    teams = study.game.outcome
    if not isinstance(teams, Teams) or teams.dealt:
        return list(range(players))
    layouts = set()
    for cell in (cell for cell in study.cells if cell.players == players):
        own = study.simulator.teams_by_seat(cell.setup)
        layouts.add(tuple(sorted(set(own)).index(team) for team in own))
    if len(layouts) > 1:
        raise InputError("a tournament needs the same teams in every variant; play them one by one")
    return list(layouts.pop())
