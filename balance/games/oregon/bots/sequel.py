"""What a placement leaves for the next one: in the extra turn, or in the seat's next turn."""

from balance.engine import NOTHING, kernel
from balance.engine.bits import (
    EMPTY,
    WORD_BITS,
    Word,
    bit,
    count_bits,
    has_member,
    lowest_bit,
    without_lowest,
)
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.bots.shortlist import NO_VALUE
from balance.games.oregon.bots.values import card_value, pay_of, site_value
from balance.games.oregon.legal import Cards, farmer_cells
from balance.games.oregon.records import (
    CHURCH,
    NEIGHBORS,
    OFF_BOARD,
    STATION,
    STORE,
    SYMBOLS,
    Rules,
    State,
)
from balance.games.oregon.scoring import joined_size

_USUAL_ROOM = 3  # free sides
_MARKER_NEEDED = 0.4  # how often whoever comes by a store or a station lacks its marker


@kernel
def _pay_nearby(state: State, rules: Rules, bot: PlannerWeights, building: int, site: int) -> int:
    """To the next farmer by a new building."""
    if building == CHURCH:
        return POINT * min(state.crowd[site] + 1, rules.church_cap)
    return pay_of(state, rules, bot, building)


@kernel
def _next_farmer(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    first: int,
    left: Cards,
) -> int:
    """The best that the cards left can reach, once `piece` stands on the cell `first`."""
    if piece == NOTHING:
        completes = joined_size(state, rules, first) == rules.group_size - 1
        helped = rules.beside[first]
        bonus = int(POINT * bot.group_appeal * rules.group_points) if completes else 0
    else:
        helped, bonus = rules.around[first], _pay_nearby(state, rules, bot, piece, first)
        bonus += mind.extra_gain + mind.regain if piece == STATION else 0
    by_store = piece == NOTHING and has_member(state.around_buildings[STORE], first)
    spent = mind.joker_gain if by_store else 0  # a second store adds no second joker
    best, plain = NO_VALUE, (left[0], left[1], False)
    for word in range(rules.words):
        cells = farmer_cells(state, rules, left, word) & mind.valued[word]
        cells &= ~(bit(first) if first // WORD_BITS == word else EMPTY)
        dear = ~farmer_cells(state, rules, plain, word)
        stations, stores = (
            state.around_buildings[STATION, word],
            state.around_buildings[STORE, word],
        )
        while cells:
            index = lowest_bit(cells)
            value = mind.worth[word * WORD_BITS + index]
            value += bonus * (helped[word] & bit(index) != EMPTY)
            value += mind.regain * (stations & bit(index) != EMPTY)
            value -= spent * (stores & bit(index) != EMPTY)
            value -= mind.joker_price * (dear & bit(index) != EMPTY)
            best, cells = max(best, value), without_lowest(cells)
    return best


@kernel
def _next_building(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    building: int,
    piece: int,
    first: int,
    left: Cards,
) -> tuple[int, int]:
    """The best site that the cards left can reach, and the best of all, for new cards may come."""
    pay, card = pay_of(state, rules, bot, building), card_value(bot, mind, building)
    toll = mind.joker_price if left[2] else -NO_VALUE
    reached = anywhere = NO_VALUE
    for symbol in range(SYMBOLS):
        value = (
            mind.site_worth[building, symbol] if mind.site[building, symbol] != first else NO_VALUE
        )
        anywhere = max(anywhere, value)
        reached = max(reached, value - toll * (~left[0] >> symbol & 1))
    for word in range(rules.words if piece == NOTHING else 0):
        cells = state.free[word] & rules.sites[building, word] & rules.around[first, word]
        dear = ~rules.lines[left[0], word]
        while cells:
            index = lowest_bit(cells)
            site = word * WORD_BITS + index
            value = site_value(state, rules, bot, mind, building, pay, site, 1) + card
            anywhere = max(anywhere, value)
            reached = max(reached, value - toll * (dear & bit(index) != EMPTY))
            cells = without_lowest(cells)
    return reached, anywhere


@kernel
def _opening(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, building: int, site: int
) -> int:
    """What the best free cell by a new building would pay whoever settles there."""
    pay, best = _pay_nearby(state, rules, bot, building, site), 0
    if building in (STORE, STATION):
        price = bot.joker_price if building == STORE else bot.extra_price
        pay += int(POINT * _MARKER_NEEDED * price)
    for index in range(NEIGHBORS):
        cell = rules.neighbors[site, index]
        if cell != OFF_BOARD:
            best = max(best, (mind.gain[cell] + pay) * has_member(state.free, cell))
    return best


@kernel
def surroundings(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, piece: int, cell: int
) -> float:
    """A building opens cells to the others, and a group needs room to grow."""
    if piece != NOTHING:
        opening = _opening(state, rules, bot, mind, piece, cell)
        return bot.exposure * mind.future * (POINT * bot.cell_par - opening)
    size, room = joined_size(state, rules, cell), 0
    for word in range(rules.words):
        room += count_bits(rules.beside[cell, word] & state.free[word])
    is_growing = (size > 0) & (size < rules.group_size)
    return POINT * bot.elbow_room * mind.future * (room - _USUAL_ROOM) * is_growing


@kernel
def _earns_extra(state: State, piece: int, cell: int) -> bool:
    if piece == NOTHING:
        return has_member(state.around_buildings[STATION], cell)
    return piece == STATION and state.farmers_near[cell, state.seat] > 0


@kernel
def sequel(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    cell: int,
    left: Cards,
) -> float:
    """The worth of the placement that could follow this one, with the landscape cards `left`."""
    seat, buildings = state.seat, mind.held
    second = reached = anywhere = NO_VALUE
    while buildings:
        building = lowest_bit(Word(buildings))
        buildings &= buildings - 1
        if state.building_hand[seat, building] > int(building == piece):
            near, far = _next_building(state, rules, bot, mind, building, piece, cell, left)
            reached, anywhere = max(reached, near), max(anywhere, far)
            second = max(second, near + (mind.regain if building == STATION else 0))
    par = POINT * bot.card_par
    later = bot.kept_card * max(0.0, anywhere - par) + bot.kept_reach * max(0.0, reached - par)
    later *= mind.future
    has_extra = state.has_extra[seat] != 0
    if not (mind.extra_allowed and (has_extra or _earns_extra(state, piece, cell))):
        return later
    if state.settled[seat] + int(piece == NOTHING) < rules.farmers:
        second = max(second, _next_farmer(state, rules, bot, mind, piece, cell, left))
    at_once = bot.double_turn * (second - POINT * bot.extra_least * mind.future)
    return max(at_once, later) - (0.0 if has_extra else POINT * bot.overlap)
