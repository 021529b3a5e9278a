"""What the planner thinks a farmer or a building is worth on each cell."""

from balance.engine import NOBODY, Stream, below, kernel
from balance.engine.bits import WORD_BITS, lowest_bit, without_lowest
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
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

Choice = tuple[int, int]  # a cell and its value

# An entry is a value, with its cell in the low bits.
_CELL_BITS = 9
Leaders = tuple[int, int, int]  # the number of entries, the best, and the second best
_NO_LEADERS = (0, -(2**60), -(2**60))


@kernel
def _enter(mind: PlannerMind, leaders: Leaders, cell: int, value: int) -> Leaders:
    """Like `better`, but it leaves ties for one lot at the end, and so needs no branch."""
    count, first, second = leaders
    entry = mind.entries[count] = value << _CELL_BITS | cell
    return count + 1, max(first, entry), max(second, min(first, entry))


@kernel
def _winner(mind: PlannerMind, leaders: Leaders, whim: Stream) -> Choice:
    count, first, second = leaders
    value = first >> _CELL_BITS
    if second >> _CELL_BITS == value:
        ties = 0
        for index in range(count):
            entry = mind.entries[ties] = mind.entries[index]
            ties += entry >> _CELL_BITS == value
        first = mind.entries[below(whim, ties)]
    return first % (1 << _CELL_BITS), value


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
def _pay(state: State, rules: Rules, bot: PlannerWeights, building: int) -> int:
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
        pay = _pay(state, rules, bot, building)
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
            mind.gain[cell] += whole if size >= rules.group_size else step * size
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
def best_farmer(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Choice:
    """Among `mind.choices`. A cell may be a choice only once after `map_gains`."""
    _add_groups(state, rules, bot, mind)
    seat, future = state.seat, int(_WHOLE * mind.future)
    card, other_card = _building_cards(state)
    crowding, company = int(_WHOLE * bot.crowding), int(POINT * bot.company)
    huddle = int(POINT * bot.huddle) - company
    leaders = _NO_LEADERS
    for word in range(rules.words):
        cells = mind.choices[word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            later = max(bot.outlook[card, cell], bot.outlook[other_card, cell])
            later -= later * min(_WHOLE, crowding * state.crowd[cell]) >> _WHOLE_BITS
            later += huddle * state.farmers_near[cell, seat] + company * state.crowd[cell]
            value = mind.gain[cell] + (later * future >> _WHOLE_BITS)
            leaders = _enter(mind, leaders, cell, value)
            cells = without_lowest(cells)
    cell, value = _winner(mind, leaders, whim)
    ends_game = state.settled[seat] + 1 == rules.farmers and state.ender == NOBODY
    if ends_game and mind.lead + mind.gain[cell] < 0:
        value -= int(POINT * bot.reluctance)
    return cell, value + int(bot.hurry * mind.lead)


@kernel
def _marker_value(
    state: State, bot: PlannerWeights, mind: PlannerMind, building: int, cell: int
) -> int:
    """Of the markers that a store or a station would activate."""
    is_store, value = building == STORE, 0
    price = int(POINT * mind.future * (bot.joker_price if is_store else bot.extra_price))
    for seat in range(MAX_PLAYERS):
        is_active = state.has_joker[seat] if is_store else state.has_extra[seat]
        gain = 0 if is_active else price
        if seat == state.seat:
            gain = mind.joker_gain if is_store else mind.extra_gain
        value += mind.regard[seat] * gain * (state.farmers_near[cell, seat] > 0)
    return value


@kernel
def best_site(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    building: int,
    whim: Stream,
) -> Choice:
    """Among `mind.choices`: what it would pay the seat, less what it would pay the others."""
    pay, leaders = _pay(state, rules, bot, building), _NO_LEADERS
    for word in range(rules.words):
        cells = mind.choices[word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            near, farmers = state.farmers_near[cell], 0
            for seat in range(MAX_PLAYERS):
                farmers += mind.regard[seat] * near[seat]
            if building == CHURCH:
                pay = POINT * min(state.crowd[cell], rules.church_cap)
            value = farmers * pay
            if building in (STORE, STATION):
                value += _marker_value(state, bot, mind, building, cell)
            leaders = _enter(mind, leaders, cell, value >> _WHOLE_BITS)
            cells = without_lowest(cells)
    cell, value = _winner(mind, leaders, whim)
    return cell, value + int(bot.eagerness[building] * mind.future)
