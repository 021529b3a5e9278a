"""The placements that are open to the planner, each valued by itself."""

from balance.engine import (
    NOTHING,
    kernel,
    may,
)
from balance.engine.bits import EMPTY, Word, lowest_bit
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.bots.shortlist import NO_VALUE, Listing
from balance.games.oregon.bots.values import (
    add_gain,
    list_farmers,
    list_sites,
    map_gains,
    size_up,
)
from balance.games.oregon.legal import (
    Cards,
    cards_held,
    has_piece,
    open_cells,
    to_place,
)
from balance.games.oregon.records import (
    BUILDING,
    BUILDINGS,
    EXTRA_TURN,
    FARMER,
    JOKER,
    OFFERED_EXTRA,
    PLACING,
    STARTING,
    STATION,
    STORE,
    Rules,
    State,
)

# Ways to look for a placement. The last is for when all else would do harm or is impossible.
_WITH_CARDS, _WITH_JOKER, _ANY_SITE = range(3)


@kernel
def is_extra(state: State) -> bool:
    """Whether the placement being planned is the turn's second."""
    return state.in_extra_turn or state.stage == OFFERED_EXTRA


@kernel
def _joker_price(state: State, bot: PlannerWeights, mind: PlannerMind) -> int:
    """In the last round it is still of use for an extra turn."""
    extra_to_come = state.has_extra[state.seat] and not is_extra(state) and may(bot, EXTRA_TURN)
    use = max(mind.future, 0.5 if extra_to_come else 0.0)
    return int(POINT * bot.joker_price * use) if may(bot, JOKER) else 0


@kernel
def _extra_gain(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    if not may(bot, EXTRA_TURN):
        return 0
    if is_extra(state):
        return 0 if rules.flip_after else int(POINT * bot.extra_price * mind.future)
    return 0 if state.has_extra[state.seat] else int(POINT * bot.extra_price)


@kernel
def _is_option(state: State, rules: Rules, bot: PlannerWeights, piece: int) -> bool:
    if state.stage == PLACING:
        return piece == state.played_building
    if state.stage == STARTING:
        return piece == NOTHING
    return has_piece(state, rules, piece) & may(bot, FARMER if piece == NOTHING else BUILDING)


@kernel
def _list_choices(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    cards: Cards,
    way: int,
) -> bool:
    """Fill `mind.choices` with the cells that this way adds, and say whether there are any."""
    found = EMPTY
    for word in range(rules.words):
        cells = open_cells(state, rules, piece, cards, word)
        if way == _WITH_JOKER:
            cells = open_cells(state, rules, piece, (cards[0], cards[1], True), word) & ~cells
        if state.stage == STARTING:
            cells &= bot.near_site[state.start_tile[state.seat], word]
        elif piece == NOTHING and way == _WITH_JOKER:  # only for a cell that could pay at once
            cells &= state.around_any_building[word] | state.beside_farmers[state.seat, word]
        elif piece != NOTHING:
            own = state.around_farmers[state.seat, word]
            cells &= ~own if way == _ANY_SITE else own
        mind.choices[word] = cells
        found |= cells
    return bool(found != EMPTY)


@kernel
def _take_stock(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    size_up(state, rules, bot, mind)
    mind.joker_price = _joker_price(state, bot, mind)
    mind.extra_gain = _extra_gain(state, rules, bot, mind)
    mind.extra_allowed = may(bot, EXTRA_TURN) and not is_extra(state)
    regains = mind.extra_allowed and state.has_extra[state.seat] != 0 and not rules.flip_after
    mind.regain = int(POINT * bot.extra_price * mind.future) if regains else 0
    options = held = 0
    for piece in range(NOTHING, BUILDINGS):
        options |= int(_is_option(state, rules, bot, piece)) << piece + 1
    for building in range(BUILDINGS):
        held |= int(has_piece(state, rules, building)) << building
    mind.options, mind.held = options, held if may(bot, BUILDING) else 0
    mind.valued[:] = EMPTY
    mind.worth[:] = 0
    mind.site_worth[:] = NO_VALUE
    map_gains(state, rules, bot, mind)
    add_gain(state, rules, mind, STATION, mind.extra_gain)


@kernel
def list_placements(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> Listing:
    """Value each placement by itself."""
    _take_stock(state, rules, bot, mind)
    cards = to_place(state)[1] if state.stage == PLACING else cards_held(state, state.joker_played)
    has_joker = state.has_joker[state.seat] != 0
    may_use_joker = has_joker and may(bot, JOKER) and state.stage not in (STARTING, PLACING)
    listing = (0, NO_VALUE)
    for way in range(_ANY_SITE + 1):
        joker = way == _WITH_JOKER
        if (joker and not may_use_joker) or (way == _ANY_SITE and listing[1] >= 0):
            continue
        mind.joker_gain = mind.joker_price if joker or not has_joker else 0
        pieces = mind.options & ~1 if way == _ANY_SITE else mind.options
        while pieces:
            piece = lowest_bit(Word(pieces)) - 1
            pieces &= pieces - 1
            if not _list_choices(state, rules, bot, mind, piece, cards, way):
                continue
            if piece == NOTHING:
                add_gain(state, rules, mind, STORE, mind.joker_gain)
                listing = list_farmers(state, rules, bot, mind, joker, listing)
            else:
                listing = list_sites(state, rules, bot, mind, piece, joker, listing)
    mind.joker_gain = 0 if has_joker else mind.joker_price
    return listing
