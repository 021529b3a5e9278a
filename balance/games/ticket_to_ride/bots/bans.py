"""The planner treats a route that it is banned from as if another seat had claimed it."""

from balance.engine import fast_kernel, may_take
from balance.engine.bits import add_member, has_member
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.records import CLAIM, OPEN, Rules, State


@fast_kernel
def note_bans(rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    for route in range(rules.routes if bot.component_bans else 0):
        if not may_take(bot, CLAIM, route):
            add_member(mind.banned_routes, route)


@fast_kernel
def may_claim(state: State, mind: PlannerMind, route: int) -> bool:
    is_open = has_member(state.open_routes[state.seat], route)
    return is_open & (not has_member(mind.banned_routes, route))


@fast_kernel
def is_shut_by_bans(state: State, rules: Rules, mind: PlannerMind, link: int) -> bool:
    """Return whether the link is open by the rules, but only on tracks that the planner is banned
    from.
    """
    for route in range(rules.link_start[link], rules.link_start[link + 1]):
        if may_claim(state, mind, route):
            return False
    return state.access[state.seat, link] == OPEN
