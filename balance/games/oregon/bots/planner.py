"""The planner: it picks the best placement first, and then the moves that lead to it."""

from balance.engine import (
    NO_BEST,
    NO_MOVE,
    NOTHING,
    Array,
    Stream,
    below,
    better,
    detail_of,
    kernel,
    kind_of,
    make_move,
    may,
    pile_size,
)
from balance.engine.bits import has_member
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.bots.options import is_extra, list_placements
from balance.games.oregon.bots.sequel import sequel, surroundings
from balance.games.oregon.bots.shortlist import (
    ABOVE_ALL,
    NO_VALUE,
    Listing,
    keep_from,
    next_best,
    parts_of,
    read_entry,
)
from balance.games.oregon.legal import (
    Cards,
    legal_moves,
)
from balance.games.oregon.records import (
    BUILDING,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    DRAWING,
    EXTRA_TURN,
    FARMER,
    JOKER,
    NEIGHBORS,
    NO_EXTRA_TURN,
    OFF_BOARD,
    OFFERED_EXTRA,
    PLACE,
    PLACING,
    STARTING,
    SYMBOL_SETS,
    SYMBOLS,
    Rules,
    State,
)


@kernel
def _spare_symbol(state: State, row: int, column: int, whim: Stream) -> int:
    """Where either card would do, the one that it holds more often."""
    hand = state.landscape_hand[state.seat]
    if hand[row] == hand[column]:
        return row if row == column or below(whim, 2) else column
    return row if hand[row] > hand[column] else column


@kernel
def _cards_left(state: State, symbol: int, other_symbol: int, joker: bool) -> Cards:
    """After playing these two, of which either may be NOTHING."""
    once = twice = 0
    for card in range(SYMBOLS):
        held = state.landscape_hand[state.seat, card] - (card == symbol) - (card == other_symbol)
        once |= (held >= 1) << card
        twice |= (held >= 2) << card
    return once, twice, joker


@kernel
def _best_cards(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    placement: int,
    is_contested: bool,
    whim: Stream,
) -> tuple[int, float]:
    """The move that plays the cards for a placement, and the worth of the sequel that it leaves."""
    piece, cell, joker = parts_of(placement)
    keeps_joker = may(bot, JOKER) and not joker and state.has_joker[state.seat] != 0
    joker |= state.joker_played
    symbol, other = int(rules.row_symbol[cell]), int(rules.column_symbol[cell])
    needed = 1 + int(piece == NOTHING) - int(joker) if state.stage != PLACING else 0
    ways = 1
    if needed == 0:
        symbol = other = NOTHING
    elif needed == 1:
        spare = _spare_symbol(state, symbol, other, whim)
        symbol, other = spare, symbol + other - spare
        ways += int(symbol != other and state.landscape_hand[state.seat, other] > 0)
    symbols, best, looks_on = 0, float(NO_VALUE), bot.breadth > 0
    for _ in range(ways):
        second = other if needed == 2 else NOTHING
        worth = 0.0
        if looks_on and (ways > 1 or is_contested):
            left = _cards_left(state, symbol, second, keeps_joker)
            worth = sequel(state, rules, bot, mind, piece, cell, left)
        if worth > best:
            symbols, best = (1 << symbol + 1 | 1 << second + 1) >> 1, worth
        symbol = other
    if looks_on and is_contested:
        best += surroundings(state, rules, bot, mind, piece, cell)
    if piece == NOTHING:
        return make_move(FARMER, symbols), best
    return make_move(BUILDING, symbols + SYMBOL_SETS * piece), best


@kernel
def _plan(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    listing: Listing,
    whim: Stream,
) -> None:
    """Of the placements that are best by themselves, choose the best with its sequel."""
    has_extra = mind.extra_allowed and state.has_extra[state.seat] != 0
    care = 1.0 if has_extra else 0.5  # a sequel in the next turn is less sure
    count = keep_from(mind, listing[0], listing[1] - int(POINT * bot.slack * care), whim)
    best, entry = NO_BEST, ABOVE_ALL
    for _ in range(min(count, max(1, int(bot.breadth * care)))):
        entry = next_best(mind, count, entry)
        placement, value = read_entry(entry)
        play, worth = _best_cards(state, rules, bot, mind, placement, count > 1, whim)
        best = better(best, placement, value + worth, whim)
        if best[0] == placement:
            mind.play = play
    _, mind.cell, joker = parts_of(best[0])
    mind.with_joker = joker or state.joker_played


@kernel
def _placement_number(state: State) -> int:
    return 2 * state.turns + int(is_extra(state)) + 1


@kernel
def _plan_holds(state: State, mind: PlannerMind) -> bool:
    """Noise or a ban may have played other moves than the planned ones."""
    if mind.planned_for != _placement_number(state):
        return False
    if state.stage != PLACING:
        return mind.with_joker or not state.joker_played
    building, symbols = divmod(detail_of(mind.play), SYMBOL_SETS)
    piece = building if kind_of(mind.play) == BUILDING else NOTHING
    same_cards = piece == state.played_building and symbols == state.played_symbols
    return same_cards and mind.with_joker == state.joker_played


@kernel
def _start_site(state: State, rules: Rules, target: int, whim: Stream) -> int:
    """A site next to the cell that it wants for its first farmer, or NO_MOVE."""
    sites, best = rules.sites[state.start_tile[state.seat]], NO_BEST
    for index in range(NEIGHBORS):
        cell = rules.neighbors[target, index]
        if cell != OFF_BOARD and has_member(sites, cell) and has_member(state.free, cell):
            best = better(best, make_move(PLACE, cell), 0.0, whim)
    return best[0]


@kernel
def _draw(state: State, rules: Rules, bot: PlannerWeights) -> int:
    """Two landscape cards come first, for without them it cannot place a farmer."""
    seat = state.seat
    wants_building = (
        state.settled[seat] >= bot.second_card * rules.farmers
        and pile_size(state.landscape_hand[seat]) >= 2
        and pile_size(state.building_hand[seat]) < 2
        and may(bot, BUILDING)
    )
    return DRAW_BUILDING if wants_building and may(bot, DRAW_BUILDING) else DRAW_LANDSCAPE


@kernel
def _next_step(state: State, mind: PlannerMind) -> int:
    if state.stage == PLACING:
        return make_move(PLACE, mind.cell)
    return JOKER if mind.with_joker and not state.joker_played else mind.play


@kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if state.stage == DRAWING:
        return _draw(state, rules, bot)
    if state.stage == OFFERED_EXTRA and not may(bot, EXTRA_TURN):
        return NO_EXTRA_TURN
    if _plan_holds(state, mind):
        return _next_step(state, mind)
    listing = list_placements(state, rules, bot, mind)
    if state.stage == OFFERED_EXTRA and listing[1] <= POINT * bot.extra_least * mind.future:
        return NO_EXTRA_TURN
    if listing[0]:
        _plan(state, rules, bot, mind, listing, whim)
        if state.stage == PLACING:
            return make_move(PLACE, mind.cell)
        if state.stage != STARTING:
            mind.planned_for = _placement_number(state)
            return EXTRA_TURN if state.stage == OFFERED_EXTRA else _next_step(state, mind)
        move = _start_site(state, rules, mind.cell, whim)
        if move != NO_MOVE:
            return move
    return moves[below(whim, legal_moves(state, rules, moves))]
