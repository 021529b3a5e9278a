"""What the planner thinks a farmer or a building is worth on each cell."""

from balance.engine import NOBODY, Array, Stream, below, kernel, pile_size
from balance.engine.bits import WORD_BITS, lowest_bit, without_lowest
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.records import (
    BUILDINGS,
    CHURCH,
    COAL,
    MAX_PLAYERS,
    NEIGHBORS,
    ORES,
    STATION,
    STORE,
    Rules,
    State,
)
from balance.games.oregon.scoring import is_mine, joined_size

NO_CELL = -1
WORTHLESS = -(2**40)
_WHOLE = 256  # a factor of one, where factors are whole numbers
_MOST_LEAD = 20 * POINT

Choice = tuple[int, int]  # a cell or NO_CELL, and its value


@kernel
def _keep_best(best: int, ties: int, cell: int, value: int, tied: Array) -> tuple[int, int]:
    """Like `better`, but it lists the ties for one lot at the end, and so needs no branch."""
    ties = 0 if value > best else ties
    tied[ties] = cell
    return max(best, value), ties + int(value >= best)


@kernel
def _by_lot(best: int, ties: int, tied: Array, whim: Stream) -> Choice:
    return int(tied[below(whim, ties)]) if ties else NO_CELL, best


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
    if is_mine(building) and state.mined[building - COAL] == rules.ore_total[building - COAL]:
        return 0
    return bot.pay[building]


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
        congregation = min(pile_size(state.farmers_near[site]) + 1, rules.church_cap)
        pay = POINT * congregation if building == CHURCH else _pay(state, rules, bot, building)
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
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, tied: Array
) -> Choice:
    """Among `mind.choices`. A cell may be a choice only once after `map_gains`."""
    _add_groups(state, rules, bot, mind)
    seat, future = state.seat, int(_WHOLE * mind.future)
    card, other_card = _building_cards(state)
    company = int(POINT * bot.company)
    huddle = int(POINT * bot.huddle) - company
    best, ties = WORTHLESS, 0
    for word in range(rules.words):
        cells = mind.choices[word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            near = state.farmers_near[cell]
            later = max(bot.outlook[card, cell], bot.outlook[other_card, cell])
            later += huddle * near[seat] + company * pile_size(near)
            value = mind.gain[cell] + later * future // _WHOLE
            best, ties = _keep_best(best, ties, cell, value, tied)
            cells = without_lowest(cells)
    return _by_lot(best + int(bot.hurry * mind.lead), ties, tied, whim)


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
    tied: Array,
) -> Choice:
    """Among `mind.choices`: what it would pay the seat, less what it would pay the others."""
    pay, best, ties = _pay(state, rules, bot, building), WORTHLESS, 0
    for word in range(rules.words):
        cells = mind.choices[word]
        while cells:
            cell = word * WORD_BITS + lowest_bit(cells)
            near, farmers = state.farmers_near[cell], 0
            for seat in range(MAX_PLAYERS):
                farmers += mind.regard[seat] * near[seat]
            if building == CHURCH:
                pay = POINT * min(pile_size(near), rules.church_cap)
            value = farmers * pay
            if building in (STORE, STATION):
                value += _marker_value(state, bot, mind, building, cell)
            best, ties = _keep_best(best, ties, cell, value // _WHOLE, tied)
            cells = without_lowest(cells)
    return _by_lot(best + int(POINT * bot.building_bonus * mind.future), ties, tied, whim)
