"""Roles, such as factions or characters, which the engine deals to the seats."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseRules, BaseState
from balance.engine.authoring.chance import lot
from balance.engine.authoring.measures import SeatRow, measure, note, tally
from balance.engine.authoring.parameter_info import Names, parameter
from balance.engine.authoring.records import Array, Record, field, ints, layout
from balance.engine.authoring.visibility import per_seat
from balance.engine.kernel import fast_kernel
from balance.errors import InputError

MAX_ROLES = 24

_GOLDEN_SHARE = 0.618  # steps of this share of a circle fall evenly around it
_ORDER_SALT, _SHIFT_SALT = 1, 2**32


class RoleState(BaseState):
    role: Array = per_seat()  # an index of the game's roles, set before `setup`


class RoleDealing(Record):
    """The numbers that `deal_roles` needs, which the engine adds to a game's rules.

    A line-up of roles is an order, shifted along the list of roles.
    """

    roles: int
    orders: int = field("i8")  # ways to give the later seats other roles than the first has
    step: int = field("i8")  # from one order to the next; it visits every one
    is_fixed: bool
    fixed: Array = ints(MAX_SEATS)


class _RoleRow(SeatRow):
    """Marks a game that has been given its roles' fields already."""


def has_role_fields(game: Any) -> bool:
    return issubclass(game.seat_row, _RoleRow)


def fields_with_roles(game: Any) -> dict[str, Any]:
    """Return the fields of a game that roles change.

    It gains a parameter, a field and two measures.
    """
    if not game.roles or has_role_fields(game):
        return {}
    about = "Each seat's role. If empty, they are dealt evenly"
    chosen = {"roles": parameter((), about, choices=game.roles), "__module__": __name__}
    role = replace(measure("Role", labels=game.roles), element="i4")
    about = "Win share of a role at a table with another"
    matchup = tally(len(game.roles) ** 2, about, of="matchups", wins=True)
    return {
        "parameters": type(
            game.parameters.__name__,
            (game.parameters,),
            {**chosen, "__annotations__": {"roles": Names}},
        ),
        "state": layout(game.state.__name__, game.state, RoleState),
        "seat_row": layout("Seat", game.seat_row, _RoleRow, role=role),
        "tallies": layout("Tallies", game.tallies, matchup_win=matchup),
        "measure": _also_measuring_roles(game.measure),
    }


def matchups(roles: Sequence[str]) -> list[str]:
    return [f"{one} v {other}" for one in roles for other in roles]


def rules_with_roles(rules: BaseRules, roles: Sequence[str], fixed: Sequence[str]) -> BaseRules:
    players = rules.players
    if fixed and len(fixed) < players:
        raise InputError(f"roles: it names {len(fixed)}, but {players} seats need one each")
    own_layout: Any = type(rules)
    wider = _layout_with_dealing(own_layout)()
    for name in rules.fields:
        wider.raw[name] = rules.raw[name]
    dealing, orders = wider.role_dealing, math.perm(len(roles) - 1, players - 1)
    steps = range(max(1, int(_GOLDEN_SHARE * orders)), orders + 1)
    dealing.roles, dealing.orders = len(roles), orders
    dealing.step = next(step for step in steps if math.gcd(step, orders) == 1)
    if fixed:
        dealing.is_fixed = True
        dealing.fixed[:players] = [roles.index(role) for role in fixed[:players]]
    return wider


@cache
def _layout_with_dealing(rules: Any) -> Any:
    return layout(rules.__name__, rules, role_dealing=field(RoleDealing))


@fast_kernel
def deal_roles(state: RoleState, rules: Any, deal: int) -> None:
    """Give each seat its role for this deal.

    A block of as many deals as there are roles puts each role once into each seat.

    A round of blocks has every order once, so each role meets every other equally often. Where
    a block or a round starts is scrambled, so that no role goes with a group of deals.
    """
    dealing = rules.role_dealing
    if dealing.is_fixed:
        for seat in range(rules.players):
            state.role[seat] = dealing.fixed[seat]
        return
    block = deal // dealing.roles
    place = (block + lot(_ORDER_SALT, block // dealing.orders)) % dealing.orders
    order, shift = place * dealing.step % dealing.orders, deal + lot(_SHIFT_SALT, block)
    taken = 0  # a bit for each role, before the shift
    for seat in range(rules.players):
        skipped = 0
        if seat:
            free = dealing.roles - seat
            order, skipped = order // free, order % free
        role = _nth_free(taken, skipped)
        taken |= 1 << role
        state.role[seat] = (role + shift) % dealing.roles


@fast_kernel
def no_roles(state: BaseState, rules: BaseRules, deal: int) -> None:
    """Do nothing. This stands in for `deal_roles` in a game without roles."""


@fast_kernel
def _nth_free(taken: int, skipped: int) -> int:
    for role in range(MAX_ROLES):
        if not taken >> role & 1:
            if not skipped:
                return role
            skipped -= 1
    return 0


def _also_measuring_roles(own: Callable[..., None]) -> Callable[..., None]:
    @fast_kernel
    def measure_with_roles(state: Any, rules: Any, game: Any, seats: Any, tallies: Any) -> None:
        for seat in range(rules.players):
            seats[seat].role = state.role[seat]
            for other in range(rules.players):
                if game.finished and other != seat:
                    pair = state.role[seat] * rules.role_dealing.roles + state.role[other]
                    note(tallies.matchup_win, pair, seats[seat].win)
        own(state, rules, game, seats, tallies)

    return measure_with_roles
