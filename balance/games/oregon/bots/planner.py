"""The planner: it picks the best placement first, and then the moves that lead to it."""

from balance.engine import (
    NO_BEST,
    NO_MOVE,
    NOTHING,
    Array,
    Best,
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
from balance.engine.bits import EMPTY, Word, has_member, lowest_bit
from balance.games.oregon.bots.mind import POINT, PlannerMind, PlannerWeights
from balance.games.oregon.bots.values import (
    add_gain,
    best_farmer,
    best_site,
    map_gains,
    size_up,
)
from balance.games.oregon.legal import (
    Cards,
    cards_held,
    has_piece,
    legal_moves,
    open_cells,
    to_place,
)
from balance.games.oregon.records import (
    BUILDING,
    BUILDINGS,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    DRAWING,
    EXTRA_TURN,
    FARMER,
    JOKER,
    MAX_CELLS,
    NEIGHBORS,
    NO_EXTRA_TURN,
    OFF_BOARD,
    OFFERED_EXTRA,
    PLACE,
    PLACING,
    STARTING,
    STATION,
    STORE,
    SYMBOL_SETS,
    Rules,
    State,
)

# Ways to look for a placement. The last is for when all else would do harm or is impossible.
_WITH_CARDS, _WITH_JOKER, _ANY_SITE = range(3)


@kernel
def _placement(piece: int, cell: int, joker: bool) -> int:
    return ((piece + 1) * MAX_CELLS + cell) * 2 + int(joker)


@kernel
def _parts(placement: int) -> tuple[int, int, bool]:
    piece, cell = divmod(placement // 2, MAX_CELLS)
    return piece - 1, cell, placement % 2 == 1


@kernel
def _is_extra(state: State) -> bool:
    """Whether the placement being planned is the turn's second."""
    return state.in_extra_turn or state.stage == OFFERED_EXTRA


@kernel
def _joker_price(state: State, bot: PlannerWeights, mind: PlannerMind) -> int:
    """In the last round it is still of use for an extra turn."""
    extra_to_come = state.has_extra[state.seat] and not _is_extra(state) and may(bot, EXTRA_TURN)
    use = max(mind.future, 0.5 if extra_to_come else 0.0)
    return int(POINT * bot.joker_price * use) if may(bot, JOKER) else 0


@kernel
def _extra_gain(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    if not may(bot, EXTRA_TURN):
        return 0
    if _is_extra(state):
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
def _best_placement(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Best:
    size_up(state, rules, bot, mind)
    cards = to_place(state)[1] if state.stage == PLACING else cards_held(state, state.joker_played)
    has_joker, joker_price = state.has_joker[state.seat] != 0, _joker_price(state, bot, mind)
    may_use_joker = has_joker and may(bot, JOKER) and state.stage not in (STARTING, PLACING)
    mind.extra_gain = _extra_gain(state, rules, bot, mind)
    options = 0
    for piece in range(NOTHING, BUILDINGS):
        options |= int(_is_option(state, rules, bot, piece)) << piece + 1
    if options & 1:
        map_gains(state, rules, bot, mind)
        add_gain(state, rules, mind, STATION, mind.extra_gain)
    best = NO_BEST
    for way in range(_ANY_SITE + 1):
        joker = way == _WITH_JOKER
        if (joker and not may_use_joker) or (way == _ANY_SITE and best[1] >= 0):
            continue
        mind.joker_gain = joker_price if joker or not has_joker else 0
        pieces = options & ~1 if way == _ANY_SITE else options
        while pieces:
            piece = lowest_bit(Word(pieces)) - 1
            pieces &= pieces - 1
            if not _list_choices(state, rules, bot, mind, piece, cards, way):
                continue
            if piece == NOTHING:
                add_gain(state, rules, mind, STORE, mind.joker_gain)
                cell, value = best_farmer(state, rules, bot, mind, whim)
            else:
                cell, value = best_site(state, rules, bot, mind, piece, whim)
            value -= (joker_price + 1) * int(joker)  # never for nothing
            best = better(best, _placement(piece, cell, joker or cards[2]), value, whim)
    return best


@kernel
def _spare_symbol(state: State, row: int, column: int, whim: Stream) -> int:
    """Where either card would do, the one that it holds more often."""
    hand = state.landscape_hand[state.seat]
    if hand[row] == hand[column]:
        return row if below(whim, 2) else column
    return row if hand[row] > hand[column] else column


@kernel
def _cards_to_play(state: State, rules: Rules, placement: int, whim: Stream) -> int:
    piece, cell, joker = _parts(placement)
    row, column = int(rules.row_symbol[cell]), int(rules.column_symbol[cell])
    if piece == NOTHING and not joker:
        return make_move(FARMER, 1 << row | 1 << column)
    if piece == NOTHING:
        return make_move(FARMER, 1 << _spare_symbol(state, row, column, whim))
    symbols = 0 if joker else 1 << _spare_symbol(state, row, column, whim)
    return make_move(BUILDING, symbols + SYMBOL_SETS * piece)


@kernel
def _placement_number(state: State) -> int:
    return 2 * state.turns + int(_is_extra(state)) + 1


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
    placement, value, _ = _best_placement(state, rules, bot, mind, whim)
    if state.stage == OFFERED_EXTRA and value <= POINT * bot.extra_least * mind.future:
        return NO_EXTRA_TURN
    if placement != NO_MOVE:
        _, mind.cell, mind.with_joker = _parts(placement)
        if state.stage == PLACING:
            return make_move(PLACE, mind.cell)
        if state.stage != STARTING:
            mind.play = _cards_to_play(state, rules, placement, whim)
            mind.planned_for = _placement_number(state)
            return EXTRA_TURN if state.stage == OFFERED_EXTRA else _next_step(state, mind)
        move = _start_site(state, rules, mind.cell, whim)
        if move != NO_MOVE:
            return move
    return moves[below(whim, legal_moves(state, rules, moves))]
