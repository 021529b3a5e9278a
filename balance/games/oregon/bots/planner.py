"""The planner: it picks the best placement first, and then the moves that lead to it."""

from balance.engine import (
    NOTHING,
    Array,
    Stream,
    below,
    detail_of,
    fast_kernel,
    kind_of,
    make_move,
    may,
)
from balance.engine.bits import Word, count_bits
from balance.games.oregon.bots.drawing import choose_deck
from balance.games.oregon.bots.hand import hand_of, played_hand, symbols_in, ways_to_pay, without
from balance.games.oregon.bots.maps import NO_VALUE
from balance.games.oregon.bots.mind import MOST_OPTIONS, Option, PlannerMind, PlannerWeights
from balance.games.oregon.bots.prices import haste, is_extra
from balance.games.oregon.bots.sequel import sequel, surroundings
from balance.games.oregon.bots.shortlist import (
    NO_ENTRY,
    cell_of,
    draw_lots,
    enter,
    front_runner,
    next_best,
    value_farmers,
    value_of,
    value_sites,
)
from balance.games.oregon.bots.start import start_site
from balance.games.oregon.bots.values import map_worths
from balance.games.oregon.legal import legal_moves
from balance.games.oregon.records import (
    BUILDING,
    DRAWING,
    EXTRA_TURN,
    FARMER,
    JOKER,
    NO_EXTRA_TURN,
    OFFERED_EXTRA,
    PLACE,
    PLACING,
    STARTING,
    SYMBOL_SETS,
    Rules,
    State,
)

_NONE = int(NO_VALUE)
_WORST = -(2**62)  # a rank below all others
_LOTS = 1 << 16


@fast_kernel
def _may_use_joker(state: State, bot: PlannerWeights) -> bool:
    return (state.has_joker[state.seat] != 0) & may(bot, JOKER)


@fast_kernel
def _may_place(state: State, rules: Rules, bot: PlannerWeights, piece: int) -> bool:
    if state.stage == PLACING:
        return piece == state.played_building
    return (piece != NOTHING) | (state.settled[state.seat] < rules.farmers) & may(bot, FARMER)


@fast_kernel
def _list_placements(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, hand: int, lots: int
) -> None:
    """Value each placement without looking ahead, and find the best for each piece."""
    map_worths(state, rules, bot, mind)
    joker = state.joker_played | _may_use_joker(state, bot) & (state.stage != PLACING)
    hand = played_hand(state) if state.stage == PLACING else hand
    for index in range(mind.pieces):
        if not _may_place(state, rules, bot, mind.piece[index]):
            mind.best[index] = NO_ENTRY
            continue
        if mind.piece[index] == NOTHING:
            value_farmers(state, rules, mind, hand, joker)
        else:
            value_sites(state, rules, mind, index, hand, joker)
        mind.best[index] = enter(rules, bot, mind, index, lots)


@fast_kernel
def _shortlist(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, hand: int, lots: int
) -> int:
    """Fill `mind.options` with the ways to pay for the best placements. Returns their number."""
    for_farmer = haste(state, rules, bot, mind, value_of(mind.best[0]))
    index, value = front_runner(mind, for_farmer)
    if value <= (mind.least_gain if state.stage == OFFERED_EXTRA else _NONE):
        return 0
    doubles = mind.extra_allowed & (state.has_extra[state.seat] != 0)
    care = 1.0 if doubles else 0.5  # a sequel in the next turn is less sure
    least = max(value - int(bot.point * bot.slack * care), _NONE + 1)
    count, room = 0, int(bot.breadth * care)
    while value >= least:
        piece, cell = mind.piece[index], cell_of(mind.best[index], lots)
        cards, other_cards, joker = ways_to_pay(state, rules, hand, piece, cell)
        # The second option counts only if there are other cards, but filling it saves a branch.
        first, second = mind.options[count], mind.options[count + 1]
        first.piece, first.cell, first.joker, first.value = piece, cell, joker, value
        second.piece, second.cell, second.joker, second.value = piece, cell, joker, value
        first.cards, second.cards = cards, other_cards
        count, room = count + 1 + (other_cards != 0), room - 1
        if room <= 0:
            break
        mind.best[index] = next_best(rules, mind, index, mind.best[index])
        index, value = front_runner(mind, for_farmer)
    return count


@fast_kernel
def _best_option(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    hand: int,
    count: int,
    whim: Stream,
) -> int:
    """Return the best option, counting the placement that could follow it.

    Among equals it takes the one that keeps the most symbols in hand, and then a random one.
    """
    best, has_joker = _WORST, _may_use_joker(state, bot)
    for number in range(count):
        option = mind.options[number]
        left, worth = without(hand, option.cards), 0.0
        if bot.breadth:
            keeps_joker = has_joker & (not option.joker)
            worth = sequel(state, rules, bot, mind, option.piece, option.cell, left, keeps_joker)
            worth += surroundings(state, rules, bot, mind, option.piece, option.cell)
        option.later = int(worth)
        rank = (option.value + int(worth)) * SYMBOL_SETS + count_bits(Word(symbols_in(left)))
        best = max(best, (rank * _LOTS + below(whim, _LOTS)) * MOST_OPTIONS + number)
    return best % MOST_OPTIONS


@fast_kernel
def play_of(option: Option) -> int:
    """Return the move that plays an option's cards."""
    kind = FARMER if option.piece == NOTHING else BUILDING
    return make_move(kind, symbols_in(option.cards) + SYMBOL_SETS * max(option.piece, 0))


@fast_kernel
def _plan(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> bool:
    """Choose a placement and its cards, and say whether there is any."""
    hand, lots = hand_of(state), draw_lots(whim)
    _list_placements(state, rules, bot, mind, hand, lots)
    count = _shortlist(state, rules, bot, mind, hand, lots)
    mind.listed, mind.options[0].later = count, 0
    mind.chosen = _best_option(state, rules, bot, mind, hand, count, whim) if count > 1 else 0
    option = mind.options[mind.chosen]
    mind.play = play_of(option)
    mind.with_joker, mind.cell = option.joker, option.cell
    mind.planned_for = _placement_number(state) * (count > 0) * (state.stage != PLACING)
    return count > 0


@fast_kernel
def _placement_number(state: State) -> int:
    return 2 * state.turns + int(is_extra(state)) + 1


@fast_kernel
def _plan_holds(state: State, mind: PlannerMind) -> bool:
    """Return whether the plan still applies. Noise or a ban may have played other moves."""
    if mind.planned_for != _placement_number(state):
        return False
    if state.stage != PLACING:
        return mind.with_joker or not state.joker_played
    building, symbols = divmod(detail_of(mind.play), SYMBOL_SETS)
    piece = building if kind_of(mind.play) == BUILDING else NOTHING
    same_cards = piece == state.played_building and symbols == state.played_symbols
    return same_cards and mind.with_joker == state.joker_played


@fast_kernel
def _next_step(state: State, mind: PlannerMind) -> int:
    if state.stage == PLACING:
        return make_move(PLACE, mind.cell)
    return JOKER if mind.with_joker and not state.joker_played else mind.play


@fast_kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if state.stage == DRAWING:
        return choose_deck(state, rules, bot, mind)
    if state.stage == STARTING:
        return make_move(PLACE, start_site(state, rules, bot, mind, whim))
    is_offered = state.stage == OFFERED_EXTRA
    if is_offered and not may(bot, EXTRA_TURN):
        return NO_EXTRA_TURN
    if _plan_holds(state, mind):
        return _next_step(state, mind)
    if not _plan(state, rules, bot, mind, whim):
        return NO_EXTRA_TURN if is_offered else moves[below(whim, legal_moves(state, rules, moves))]
    return EXTRA_TURN if is_offered else _next_step(state, mind)
