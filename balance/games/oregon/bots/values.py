"""What the planner thinks a farmer or a building is worth on each cell."""

from balance.engine import fast_kernel
from balance.games.oregon.bots.maps import (
    MARGIN,
    WHOLE,
    ZERO,
    Value,
    excess,
    factor,
    fine_part,
    most_around,
    or_none,
    overlap,
    part,
    span,
    stride,
    sum_around,
    times,
    when,
)
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.prices import size_up
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import (
    CHURCH,
    COAL,
    GOLD,
    HARBOR,
    MAX_PLAYERS,
    POST,
    SCORED,
    STATION,
    STORE,
    Rules,
    State,
)


@fast_kernel
def marker_gain(building: int, store: int, station: int) -> Value:
    return Value(store * (building == STORE) + station * (building == STATION))


@fast_kernel
def _map_hopes(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Map what buildings yet to come on each site might pay a new farmer next to it."""
    hope, stack, near = bot.hope, state.stack, state.farmers_near[state.seat]
    future = mind.future * (rules.farmers - state.settled[state.seat] > 1)
    green = hope[POST] * stack[POST] + hope[CHURCH] * stack[CHURCH] + hope[STORE] * stack[STORE]
    on_green = Value(future * green)
    on_shore = Value(future * hope[HARBOR] * stack[HARBOR])
    on_mountain = Value(future * (hope[COAL] * stack[COAL] + hope[GOLD] * stack[GOLD]))
    on_rail = Value(future * hope[STATION] * stack[STATION])
    room = Value(future * bot.point * bot.open_ground)
    crowding, sharing = factor(bot.crowding), factor(bot.sharing - bot.crowding)
    for cell in range(span(rules)):
        pieces = state.open_to[cell]
        ground = Value(
            when(pieces & piece_bit(POST) > 0, on_green)
            + when(pieces & piece_bit(HARBOR) > 0, on_shore)
            + when(pieces & piece_bit(COAL) > 0, on_mountain)
            + when(pieces & piece_bit(STATION) > 0, on_rail)
        )
        own, crowd = Value(near[cell]), Value(state.crowd[cell])
        share = Value(WHOLE + times(sharing, own) + times(crowding, crowd))
        mind.hope[MARGIN + cell] = Value(fine_part(ground, share) + when(pieces > 0, room))


@fast_kernel
def _stakes(
    state: State, mind: PlannerMind, building: int, seat: int, pay: Value, price: float
) -> tuple[Value, Value]:
    """What it is worth to the planner that the building pays `seat`: (for each farmer, once).

    The second is the marker that a rival gains. For its own seat it is a tiny amount, which keeps
    it from building for nothing.
    """
    has_joker, has_extra = state.has_joker[seat], state.has_extra[seat]
    lacks_marker = (has_joker if building == STORE else has_extra) == 0
    marker = Value(1 if seat == state.seat else mind.regard[seat] * price * lacks_marker)
    return Value(mind.regard[seat] * pay), marker


@fast_kernel
def _map_sites(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, index: int
) -> None:
    """Map what the building would pay the seat on each site, less what the others get."""
    building, future = mind.piece[index], mind.future
    is_church = building == CHURCH
    pay = Value(mind.pay[building] + bot.point * is_church)
    # The fewest and the most times that the building pays
    least, most = Value(not is_church), Value(rules.church_cap if is_church else 1)
    price = bot.joker_price * (building == STORE) + bot.extra_price * (building == STATION)
    price *= bot.point * mind.marker_future
    stakes = (
        _stakes(state, mind, building, 0, pay, price),
        _stakes(state, mind, building, 1, pay, price),
        _stakes(state, mind, building, 2, pay, price),
        _stakes(state, mind, building, 3, pay, price),
    )
    late = bot.point * bot.late_building * (mind.marker_future - future)
    card, fits = Value(bot.eagerness[building] * future + late - 1), Value(piece_bit(building))
    worth, one_more = mind.worth[index], mind.one_more[index]
    for cell in range(span(rules)):
        farmers, rest, crowd = ZERO, card, ZERO
        for seat in range(MAX_PLAYERS):
            near = Value(state.farmers_near[seat, cell])
            farmers = Value(farmers + times(stakes[seat][0], near))
            rest = Value(rest + when(near > 0, stakes[seat][1]))
            crowd = Value(crowd + near)
        now = times(farmers, min(max(crowd, least), most))
        later = times(Value(farmers + pay), min(Value(crowd + 1), most))
        worth[cell] = or_none(overlap(state.open_to[cell], fits), Value(now + rest))
        one_more[cell] = Value(later - now)


@fast_kernel
def _add_foresight(rules: Rules, bot: PlannerWeights, mind: PlannerMind, index: int) -> None:
    """Map what the best building card held would gain on each site, after settling next to it."""
    worth, one_more = mind.worth[index], mind.one_more[index]
    marker = marker_gain(mind.piece[index], mind.store_gain, mind.station_gain)
    par = Value(bot.point * bot.foresight_par - marker)
    for cell in range(span(rules)):
        gain = excess(Value(worth[cell] + one_more[cell]), par)
        mind.next_door[MARGIN + cell] = max(when(index > 1, mind.next_door[MARGIN + cell]), gain)


@fast_kernel
def _map_farmers(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Value a farmer on each cell: its pay, which others then miss, and buildings yet to come."""
    future, near = mind.future, state.farmers_near[state.seat]
    company = Value(bot.point * future * bot.company / (rules.players - 1))
    huddle, swing = Value(bot.point * future * bot.huddle - company), 1 + bot.denial * future
    point = Value(swing * bot.point)
    coal, gold = Value(swing * mind.pay[COAL]), Value(swing * mind.pay[GOLD])
    for cell in range(span(rules)):
        mind.worth[0, cell] = Value(
            times(point, Value(state.offer[cell]))
            + times(coal, Value(state.buildings_near[COAL, cell]))
            + times(gold, Value(state.buildings_near[GOLD, cell]))
            + times(huddle, Value(near[cell]))
            + times(company, Value(state.crowd[cell]))
        )
    foresight, width = factor(bot.foresight * mind.card_future * (mind.pieces > 1)), stride(rules)
    for cell in range(span(rules)):
        worth = Value(
            mind.worth[0, cell]
            + sum_around(mind.hope, rules, cell, width)
            + part(most_around(mind.next_door, rules, cell, width), foresight)
        )
        mind.worth[0, cell] = or_none(state.open_to[cell] > 0, worth)


@fast_kernel
def map_worths(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    size_up(state, rules, bot, mind)
    _map_hopes(state, rules, bot, mind)
    for index in range(1, mind.pieces):
        _map_sites(state, rules, bot, mind, index)
        _add_foresight(rules, bot, mind, index)
    _map_farmers(state, rules, bot, mind)


GroupPrices = tuple[Value, Value, Value]  # the links that a group needs, its worth, and a link's


@fast_kernel
def group_prices(rules: Rules, mind: PlannerMind) -> GroupPrices:
    return Value(rules.group_size - 1), Value(mind.group_gain), Value(mind.link_gain)


@fast_kernel
def group_worth(links: Value, prices: GroupPrices) -> Value:
    """Return the worth of a farmer who joins `links` other farmers."""
    needed, whole, link = prices
    return when(links < SCORED, whole if links >= needed else times(link, min(links, needed)))
