"""The planner's stations. A loan is a rival's link that its plan crosses by way of a station."""

from balance.engine import NO_BEST, NO_MOVE, NOBODY, Stream, better, fast_kernel, may
from balance.games.ticket_to_ride.bots.hand import set_aside, tightest_color
from balance.games.ticket_to_ride.bots.mind import Plan, PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.legal import can_build_station, station_move
from balance.games.ticket_to_ride.networks import copy_network, join_cities
from balance.games.ticket_to_ride.records import (
    BUILD_STATION,
    CLOSED,
    LOCOMOTIVE,
    NO_ROUTE,
    Rules,
    State,
)
from balance.games.ticket_to_ride.scoring import points_served
from balance.games.ticket_to_ride.stations import (
    rivals_track,
    station_cost,
    stations_left,
    use_stations,
)

NO_CITY = -1


@fast_kernel
def _has_room(state: State, rules: Rules, link: int) -> bool:
    """Return whether a station can still be built at one of its ends."""
    first, second = rules.link_ends[link, 0], rules.link_ends[link, 1]
    return state.station_owner[first] == NOBODY or state.station_owner[second] == NOBODY


@fast_kernel
def note_lendable(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    mind.stations_left = stations_left(state, rules, state.seat) if may(bot, BUILD_STATION) else 0
    for link in range(rules.links):
        is_closed = state.access[state.seat, link] == CLOSED
        mind.lendable[link] = is_closed and _has_room(state, rules, link)


@fast_kernel
def _strike_out_loan(rules: Rules, plan: Plan, city: int) -> int:
    """Take a loan at this city off the plan, and return its link; or NO_ROUTE if it has none."""
    for index in range(plan.loan_count):
        link = int(plan.loans[index])
        if rules.link_ends[link, 0] == city or rules.link_ends[link, 1] == city:
            plan.loan_count -= 1
            plan.loans[index] = plan.loans[plan.loan_count]
            return link
    return NO_ROUTE


@fast_kernel
def review_stations(state: State, rules: Rules, mind: PlannerMind) -> bool:
    """Note what its new stations lend. Returns whether the plan's other loans can still be had."""
    seat, intact = state.seat, True
    for station in range(mind.stations_seen, state.stations_built[seat]):
        link = _strike_out_loan(rules, mind.plan, state.station_city[seat, station])
        if link == NO_ROUTE:  # the plan did not call for it
            intact = False
            use_stations(state, rules, seat, mind.loans)
            if mind.loans.lent[station] == NO_ROUTE:
                continue
            link = int(rules.route_link[mind.loans.lent[station]])
        mind.borrowed[mind.borrowed_count] = link
        mind.borrowed_count += 1
    mind.stations_seen = state.stations_built[seat]
    for index in range(mind.plan.loan_count):
        intact &= _has_room(state, rules, mind.plan.loans[index])
    return intact


@fast_kernel
def _better_end(state: State, rules: Rules, link: int, whim: Stream) -> int:
    """Return the free end where rivals have more routes, since a station may lend any of them."""
    best = NO_BEST
    for end in range(2):
        city, routes = int(rules.link_ends[link, end]), 0
        for other in range(rules.players):
            routes += state.degree[other, city] * (other != state.seat)
        if state.station_owner[city] == NOBODY:
            best = better(best, city, routes, whim)
    return best[0]


@fast_kernel
def planned_city(state: State, rules: Rules, mind: PlannerMind, whim: Stream) -> int:
    """Return the city in which to build for the plan's first loan."""
    return _better_end(state, rules, mind.plan.loans[0], whim)


@fast_kernel
def best_rescue(state: State, rules: Rules, mind: PlannerMind, whim: Stream) -> tuple[int, float]:
    """The city where one more station gains most at once, and the points gained; or NO_CITY."""
    seat, loans, best = state.seat, mind.loans, better(NO_BEST, NO_ROUTE, 0.5, whim)
    use_stations(state, rules, seat, loans)
    served = points_served(state, rules, seat, loans.network)
    for link in range(rules.links):
        if rivals_track(state, rules, seat, link) != NO_ROUTE and _has_room(state, rules, link):
            copy_network(loans.network, loans.tried_network)
            join_cities(loans.tried_network, rules.link_ends[link, 0], rules.link_ends[link, 1])
            saved = points_served(state, rules, seat, loans.tried_network) - served
            if 2 * saved - rules.station_points >= best[1]:  # a ticket counts for, not against
                best = better(best, link, 2 * saved - rules.station_points, whim)
    if best[0] == NO_ROUTE:
        return NO_CITY, 0.0
    return _better_end(state, rules, best[0], whim), best[1]


@fast_kernel
def pay_for_station(state: State, rules: Rules, mind: PlannerMind, city: int) -> int:
    """Build with the spare cards that suit best, or else set those aside and return NO_MOVE."""
    cost = station_cost(state)
    color = tightest_color(mind, cost)
    card = color if state.hand[state.seat, color] else LOCOMOTIVE
    if can_build_station(state, rules, card):
        return station_move(city, card)
    set_aside(mind, color, cost)
    return NO_MOVE
