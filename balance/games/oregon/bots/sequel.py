"""What a placement leaves for the next one: in the extra turn, or in the seat's next turn."""

import numpy as np

from balance.engine import NOTHING, fast_kernel
from balance.games.oregon.bots.hand import lacking, symbols_in
from balance.games.oregon.bots.maps import NO_VALUE, Value, or_none, overlap, span, when
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.values import group_prices, group_worth, marker_gain
from balance.games.oregon.records import (
    APART,
    AT_SIDE,
    CHURCH,
    NEIGHBORS,
    PLACING,
    SAME_CELL,
    SCORED,
    SIDES,
    STATION,
    STORE,
    Rules,
    State,
)

_NO_FARMER = 255  # matches no `newest_link`
_USUAL_ROOM = 3  # the free sides that a farmer usually has


@fast_kernel
def _comes_by(state: State, building: int, piece: int, cell: int) -> bool:
    """Return whether the placement makes a building of this kind pay the seat."""
    settles_by = (piece == NOTHING) & (state.buildings_near[building, cell] > 0)
    return settles_by | (piece == building) & (state.farmers_near[state.seat, cell] > 0)


@fast_kernel
def _next_farmer(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    first: int,
    left: int,
    store: Value,
    station: Value,
) -> tuple[int, int]:
    """Return the best values of a next farmer, once `piece` stands on the cell `first`.

    Returns the best that two of the cards `left` can pay for, and the best in line with one card.
    """
    seat, near, closeness = state.seat, state.buildings_near, rules.closeness[first]
    links, newest, prices = state.links[seat], state.newest_link[seat], group_prices(rules, mind)
    # A farmer adds links to the cells beside it, and to those beside the farmers that it joins.
    is_farmer, completes = piece == NOTHING, links[first] + 1 >= rules.group_size
    size = Value((SCORED if completes else links[first] + 1) * is_farmer)
    growth = Value((SCORED if completes else 1) * is_farmer * (newest[first] > 0))
    partner = np.uint8(newest[first] if growth else _NO_FARMER)
    congregation = int(bot.point) * min(state.crowd[first] + 1, rules.church_cap)
    pay = congregation if piece == CHURCH else mind.pay[max(piece, 0)]
    bonus = Value((pay + marker_gain(piece, store, station)) * (not is_farmer))
    missing, lines = Value(lacking(left)), Value(symbols_in(left))
    by_pair = by_line = NO_VALUE
    for cell in range(span(rules)):
        more = when(closeness[cell] == AT_SIDE, size)
        more = growth if newest[cell] == partner else more
        value = Value(
            mind.worth[0, cell]
            + group_worth(Value(links[cell] + more), prices)
            + when(closeness[cell] != APART, bonus)
            + when(near[STORE, cell] > 0, store)
            + when(near[STATION, cell] > 0, station)
        )
        value = or_none(closeness[cell] != SAME_CELL, value)
        by_pair = max(by_pair, or_none(not overlap(rules.pair[cell], missing), value))
        by_line = max(by_line, or_none(overlap(rules.symbols[cell], lines), value))
    return int(by_pair), int(by_line)


@fast_kernel
def _next_building(
    state: State,
    rules: Rules,
    mind: PlannerMind,
    index: int,
    piece: int,
    first: int,
    left: int,
    marker: Value,
) -> tuple[int, int]:
    """Return the values of the best site that the cards `left` reach, and of the best site of all.

    The second matters because new cards may come.
    """
    near, closeness = state.farmers_near[state.seat], rules.closeness[first]
    worths, more, lines = mind.worth[index], mind.one_more[index], Value(symbols_in(left))
    too_far = Value(APART if piece == NOTHING else SAME_CELL)  # only a farmer helps a site
    reached = anywhere = NO_VALUE
    for cell in range(span(rules)):
        is_helped = Value(closeness[cell]) > too_far
        value = Value(
            worths[cell] + when(is_helped, more[cell]) + when(is_helped | (near[cell] > 0), marker)
        )
        value = or_none(closeness[cell] != SAME_CELL, value)
        reached = max(reached, or_none(overlap(rules.symbols[cell], lines), value))
        anywhere = max(anywhere, value)
    return int(reached), int(anywhere)


@fast_kernel
def surroundings(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, piece: int, cell: int
) -> float:
    """The worth of the cells around: a building opens them to rivals, and a group needs room."""
    if piece != NOTHING:
        richest = 0
        for index in range(NEIGHBORS):
            richest = max(richest, mind.worth[0, rules.neighbors[cell, index]])
        return bot.exposure * mind.card_future * (bot.point * bot.cell_par - richest)
    room = -_USUAL_ROOM
    for index in range(SIDES):
        room += state.open_to[rules.neighbors[cell, index]] > 0
    is_growing = state.links[state.seat, cell] + 1 < rules.group_size
    return bot.point * bot.elbow_room * mind.future * room * is_growing


@fast_kernel
def sequel(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    cell: int,
    left: int,
    keeps_joker: bool,
) -> float:
    """The worth of the placement that could follow this one, with the landscape cards `left`."""
    seat, had_extra = state.seat, state.has_extra[state.seat] != 0
    earns_extra = _comes_by(state, STATION, piece, cell)
    doubles = mind.extra_allowed & (had_extra | earns_extra)
    if not (doubles | (mind.card_future > 0)):
        return 0.0
    has_joker = keeps_joker | _comes_by(state, STORE, piece, cell)
    store = Value(mind.joker_price * (not has_joker))
    station = Value(mind.extra_price * (doubles | (not earns_extra)))
    reached = anywhere = int(NO_VALUE)
    for index in range(1, mind.pieces):
        building = mind.piece[index]
        played = (building == piece) & (state.stage != PLACING)
        if state.building_hand[seat, building] > played:
            marker = marker_gain(building, store, station)
            near, far = _next_building(state, rules, mind, index, piece, cell, left, marker)
            reached, anywhere = max(reached, near), max(anywhere, far)
    by_pair = by_line = int(NO_VALUE)
    farmers_left = rules.farmers - state.settled[seat] - (piece == NOTHING)
    if farmers_left > 0:
        by_pair, by_line = _next_farmer(state, rules, bot, mind, piece, cell, left, store, station)
    card_par, cell_par = bot.point * bot.card_par, bot.point * bot.cell_par
    later = (
        bot.kept_card * max(0.0, anywhere - card_par)
        + bot.kept_reach * max(0.0, reached - card_par)
        + bot.kept_line * max(0.0, by_line - cell_par)
    )
    later *= mind.card_future * (farmers_left > 0)
    with_joker = max(anywhere, by_line) - mind.joker_price
    second = max(reached, by_pair, with_joker if has_joker else by_pair)
    at_once = max(0.0, second - mind.least_gain)
    # The placement's value already has the price of a marker just earned, so take off what would
    # count twice. At the end of the game that is the whole price.
    counted = bot.extra_price + (bot.overlap - bot.extra_price) * mind.marker_future
    at_once = bot.double_turn * at_once - bot.point * counted * (not had_extra)
    return later + at_once * doubles
