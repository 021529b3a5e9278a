"""What the planner thinks a farmer or a building is worth on each cell."""

from balance.engine import NOBODY, NOTHING, kernel
from balance.engine.bits import WORD_BITS, lowest_bit, without_lowest
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.bots.shortlist import Listing, enter, placement_of
from balance.games.oregon.records import (
    BUILDINGS,
    CHURCH,
    GOLD,
    MAX_PLAYERS,
    NEIGHBORS,
    ORES,
    STATION,
    STORE,
    Rules,
    State,
)
from balance.games.oregon.scoring import is_mine, joined_size

_WHOLE_BITS = 8
_WHOLE = 1 << _WHOLE_BITS  # a factor of one, where factors are whole numbers
_MOST_LEAD = 20 * POINT


@kernel
def _likely_score(state: State, bot: PlannerWeights, seat: int) -> int:
    likely = POINT * state.score[seat]
    for ore in range(ORES):
        likely += bot.tile_mean[ore] * state.tiles_held[seat, ore]
    return likely


@kernel
def size_up(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """How near the end is, and whose gains hurt most."""
    seat, most_settled, top, leaders = state.seat, 0, 0, 0
    for other in range(rules.players):
        most_settled = max(most_settled, state.settled[other])
        likely = _likely_score(state, bot, other) if other != seat else -1
        leaders = 1 if likely > top else leaders + int(likely == top)
        top = max(top, likely)
    shared = bot.rivalry / (rules.players - 1)
    for other in range(rules.players):
        envy = bot.envy / leaders if _likely_score(state, bot, other) == top else 0.0
        mind.regard[other] = -int(_WHOLE * (shared + envy))
    mind.regard[seat] = _WHOLE
    mind.lead = max(-_MOST_LEAD, min(_MOST_LEAD, _likely_score(state, bot, seat) - top))
    left = rules.farmers - most_settled
    mind.future = min(1.0, left / bot.horizon) if state.ender == NOBODY else 0.0


@kernel
def pay_of(state: State, rules: Rules, bot: PlannerWeights, building: int) -> int:
    """To one farmer, for any building but the church."""
    ore = int(building == GOLD)
    is_spent = is_mine(building) & (state.mined[ore] == rules.ore_total[ore])
    return 0 if is_spent else bot.pay[building]


@kernel
def add_gain(state: State, rules: Rules, mind: PlannerMind, building: int, gain: int) -> None:
    """Once to each cell by such a building, however many there are."""
    for word in range(rules.words if gain else 0):
        cells = state.around_buildings[building, word] & state.free[word]
        while cells:
            mind.gain[word * WORD_BITS + lowest_bit(cells)] += gain
            cells = without_lowest(cells)


@kernel
def map_gains(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """What the buildings would pay a farmer on each cell."""
    mind.gain[:] = 0
    for number in range(state.built):
        site = state.building_cells[number]
        building = state.building[site]
        congregation = min(state.crowd[site] + 1, rules.church_cap)
        pay = pay_of(state, rules, bot, building)
        pay += (POINT * congregation - pay) * (building == CHURCH)
        for index in range(NEIGHBORS):
            mind.gain[rules.neighbors[site, index]] += pay


@kernel
def _add_groups(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    points = POINT * rules.group_points
    whole, step = int(bot.group_appeal * points), 0
    if rules.farmers - state.settled[state.seat] > 1:
        step = int(bot.pair_appeal * mind.future * points / (rules.group_size - 1))
    for word in range(rules.words):
        cells = mind.choices[word] & state.beside_farmers[state.seat, word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            size = joined_size(state, rules, cell)
            mind.worth[cell] = whole if size >= rules.group_size else step * size
            cells = without_lowest(cells)


@kernel
def _building_cards(state: State) -> tuple[int, int]:
    """The first and the last in hand, as it holds two at most; BUILDINGS for none."""
    first = last = BUILDINGS
    for building in range(BUILDINGS):
        is_held = (state.building_hand[state.seat, building] > 0) & (state.stack[building] > 0)
        last = building if is_held else last
        first = min(first, last)
    return first, last


@kernel
def _toll(mind: PlannerMind, joker: bool) -> int:
    """The joker is never played for nothing."""
    return mind.joker_price + 1 if joker else 0


@kernel
def list_farmers(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    joker: bool,
    listing: Listing,
) -> Listing:
    """Among `mind.choices`. A cell may be a choice only once after `map_gains`."""
    _add_groups(state, rules, bot, mind)
    seat, future = state.seat, int(_WHOLE * mind.future)
    card, other_card = _building_cards(state)
    crowding, company = int(_WHOLE * bot.crowding), int(POINT * bot.company / (rules.players - 1))
    huddle = int(POINT * bot.huddle) - company
    hurry, toll = int(bot.hurry * mind.lead), _toll(mind, joker)
    ends_game = state.settled[seat] + 1 == rules.farmers and state.ender == NOBODY
    reluctance = int(POINT * bot.reluctance) if ends_game else 0
    for word in range(rules.words):
        cells = mind.choices[word]
        mind.valued[word] |= cells
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            later = max(bot.outlook[card, cell], bot.outlook[other_card, cell])
            later -= later * min(_WHOLE, crowding * state.crowd[cell]) >> _WHOLE_BITS
            later += huddle * state.farmers_near[cell, seat] + company * state.crowd[cell]
            gain = mind.gain[cell] + mind.worth[cell]
            value = gain + (later * future >> _WHOLE_BITS)
            value += hurry - reluctance * (mind.lead + gain < 0)
            mind.worth[cell] = value
            listing = enter(mind, listing, placement_of(NOTHING, cell, joker), value - toll)
            cells = without_lowest(cells)
    return listing


@kernel
def _marker_value(
    state: State, bot: PlannerWeights, mind: PlannerMind, building: int, cell: int, more: int
) -> int:
    """Of the markers that a store or a station would activate."""
    is_store, value = building == STORE, 0
    price = int(POINT * mind.future * (bot.joker_price if is_store else bot.extra_price))
    for seat in range(MAX_PLAYERS):
        is_active = state.has_joker[seat] if is_store else state.has_extra[seat]
        gain = 0 if is_active else price
        if seat == state.seat:
            gain = mind.joker_gain if is_store else mind.extra_gain
        near = state.farmers_near[cell, seat] + more * (seat == state.seat)
        value += mind.regard[seat] * gain * (near > 0)
    return value


@kernel
def site_value(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    building: int,
    pay: int,
    cell: int,
    more: int,
) -> int:
    """What it would pay the seat, with so many `more` farmers around, less what the others get."""
    near, farmers = state.farmers_near[cell], _WHOLE * more
    for seat in range(MAX_PLAYERS):
        farmers += mind.regard[seat] * near[seat]
    if building == CHURCH:
        pay = POINT * min(state.crowd[cell] + more, rules.church_cap)
    value = farmers * pay
    if building in (STORE, STATION):
        value += _marker_value(state, bot, mind, building, cell, more)
    return value >> _WHOLE_BITS


@kernel
def card_value(bot: PlannerWeights, mind: PlannerMind, building: int) -> int:
    """The worth of playing the card, wherever the building goes."""
    late = bot.late_building * (1 - mind.future) if mind.future else 0.0
    return int(bot.eagerness[building] * mind.future + POINT * late)


@kernel
def list_sites(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    building: int,
    joker: bool,
    listing: Listing,
) -> Listing:
    """Among `mind.choices`."""
    pay, toll = pay_of(state, rules, bot, building), _toll(mind, joker)
    card = card_value(bot, mind, building)
    for word in range(rules.words):
        cells = mind.choices[word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            value = site_value(state, rules, bot, mind, building, pay, cell, 0) + card
            for symbol in (rules.row_symbol[cell], rules.column_symbol[cell]):
                known = mind.site_worth[building, symbol]
                mind.site[building, symbol] = cell if value > known else mind.site[building, symbol]
                mind.site_worth[building, symbol] = max(known, value)
            listing = enter(mind, listing, placement_of(building, cell, joker), value - toll)
            cells = without_lowest(cells)
    return listing
