"""What the learned bot is told about moves and positions, mostly from the planner's options."""

from balance.engine import (
    NOTHING,
    Array,
    Features,
    LookAhead,
    Notes,
    detail_of,
    fast_kernel,
    feature,
    kind_of,
    make_move,
)
from balance.engine.bits import WORD_BITS, Word, bit, count_bits
from balance.games.oregon.bots.hand import hand_of, symbols_in, without
from balance.games.oregon.bots.maps import MARGIN
from balance.games.oregon.bots.mind import Option, PlannerMind, PlannerWeights
from balance.games.oregon.bots.planner import play_of
from balance.games.oregon.bots.prospects import PROSPECTS, leading_rival, note_prospects
from balance.games.oregon.legal import open_cells, to_place
from balance.games.oregon.records import (
    COAL,
    DRAWING,
    EXTRA_TURN,
    GOLD,
    JOKER,
    MOVE_KINDS,
    NEIGHBORS,
    OFFERED_EXTRA,
    PLACE,
    PLACING,
    PLAYING,
    SCORED,
    STARTING,
    STATION,
    STORE,
    Rules,
    State,
)

OF_MOVE = (
    "is listed",
    "worth, behind the best",
    "worth at once",
    "needs the joker",
    "farmer: points",
    "farmer: ore",
    "farmer: markers",
    "farmer: links",
    "building: own farmers",
    "building: rival farmers",
    "farmer: own farmers",
    "farmer: rival farmers",
    "farmer: hope",
    "farmer: free cells",
    "building: free cells",
    "worth of what could follow",
    "symbols kept",
    "rival's links",
    "farmer: own advantage next door",
    "farmer: rival's advantage next door",
    "building: best pay next door",
    "building: pay of its own cell",
)
(
    IS_LISTED,
    BEHIND,
    AT_ONCE,
    NEEDS_JOKER,
    POINTS,
    ORE,
    MARKERS,
    LINKS,
    OWN_PAID,
    RIVALS_PAID,
    OWN_NEAR,
    RIVALS_NEAR,
    HOPE,
    FREE_BY_FARMER,
    FREE_BY_BUILDING,
    LATER,
    SYMBOLS_KEPT,
    RIVAL_LINKS,
    OWN_ADVANTAGE,
    RIVAL_ADVANTAGE,
    PAY_NEXT_DOOR,
    PAY_TAKEN,
) = range(len(OF_MOVE))

OF_POSITION = ("lead", "worth of the best placement", "worth of what could follow", *PROSPECTS)
LEAD, BEST_WORTH, BEST_LATER, FIRST_PROSPECT = range(4)

_CLOSE = 4.0  # points behind the planner's choice, within which a placement is on the shortlist


@fast_kernel
def _note_what_it_leaves(
    state: State, rules: Rules, bot: PlannerWeights, piece: int, cell: int, notes: Notes
) -> None:
    """Note what a placement takes from the leading rival, and what the free cells around offer."""
    rival = leading_rival(state, rules, bot)
    farmers, near = state.farmers_near, state.buildings_near
    most, least, richest = 0, 0, 0.0
    for index in range(NEIGHBORS):
        other = rules.neighbors[cell, index]
        is_free = state.open_to[other] > 0
        advantage = (int(farmers[state.seat, other]) - int(farmers[rival, other])) * is_free
        ore = bot.tile_mean[0] * near[COAL, other] + bot.tile_mean[1] * near[GOLD, other]
        most, least = max(most, advantage), min(least, advantage)
        richest = max(richest, (state.offer[other] + ore) * is_free)
    links = state.links[rival, cell]
    feature(notes, RIVAL_LINKS, int(links) if links < SCORED else 0)
    if piece == NOTHING:
        feature(notes, OWN_ADVANTAGE, most)
        feature(notes, RIVAL_ADVANTAGE, -least)
    else:
        feature(notes, PAY_NEXT_DOOR, richest)
        feature(notes, PAY_TAKEN, state.offer[cell])


@fast_kernel
def _note_placement(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    piece: int,
    cell: int,
    notes: Notes,
) -> None:
    _note_what_it_leaves(state, rules, bot, piece, cell, notes)
    free = hope = 0
    for index in range(NEIGHBORS):
        free += state.open_to[rules.neighbors[cell, index]] > 0
        hope += mind.hope[MARGIN + rules.neighbors[cell, index]]
    own, near = int(state.farmers_near[state.seat, cell]), state.buildings_near
    rivals, links = state.crowd[cell] - own, state.links[state.seat, cell]
    if piece != NOTHING:
        feature(notes, OWN_PAID, own)
        feature(notes, RIVALS_PAID, rivals)
        feature(notes, FREE_BY_BUILDING, free)
        return
    feature(notes, POINTS, state.offer[cell])
    feature(notes, ORE, near[COAL, cell] + 2 * near[GOLD, cell])
    feature(notes, MARKERS, int(near[STORE, cell] > 0) + 2 * int(near[STATION, cell] > 0))
    feature(notes, LINKS, int(links) if links < SCORED else -1)
    feature(notes, OWN_NEAR, own)
    feature(notes, RIVALS_NEAR, rivals)
    feature(notes, FREE_BY_FARMER, free)
    feature(notes, HOPE, hope / bot.point)


@fast_kernel
def _next_move(state: State, option: Option) -> int:
    """Return the next move towards this option."""
    if state.stage == PLACING:
        return make_move(PLACE, option.cell)
    if state.stage == OFFERED_EXTRA:
        return EXTRA_TURN
    return JOKER if option.joker and not state.joker_played else play_of(option)


@fast_kernel
def _is_still_open(state: State, rules: Rules, option: Option) -> bool:
    """Return whether an option can still be played.

    The joker, or some cards, may have been played since the planner listed it.
    """
    if state.stage != PLACING:
        return option.joker or not state.joker_played
    piece, cards = to_place(state)
    word, place = divmod(option.cell, WORD_BITS)
    cells = open_cells(state, rules, piece, cards, word)
    return option.piece == piece and bool(cells & bit(place))


@fast_kernel
def of_move(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int, notes: Notes
) -> None:
    if state.stage == DRAWING:
        return
    best, worth = -1, 0
    for number in range(mind.listed if state.stage != STARTING else 0):
        option = mind.options[number]
        is_better = best < 0 or option.value + option.later > worth
        if is_better and _next_move(state, option) == move and _is_still_open(state, rules, option):
            best, worth = number, option.value + option.later
    if best >= 0:
        option, chosen = mind.options[best], mind.options[mind.chosen]
        feature(notes, IS_LISTED, 1)
        feature(notes, BEHIND, 3 * (chosen.value + chosen.later - worth) / bot.point)
        feature(notes, AT_ONCE, option.value / bot.point)
        feature(notes, LATER, 2 * option.later / bot.point)
        if state.stage != PLACING:
            kept = symbols_in(without(hand_of(state), option.cards))
            feature(notes, SYMBOLS_KEPT, count_bits(Word(kept)))
        feature(notes, NEEDS_JOKER, int(option.joker))
        _note_placement(state, rules, bot, mind, option.piece, option.cell, notes)
    elif kind_of(move) == PLACE:
        _note_placement(state, rules, bot, mind, to_place(state)[0], detail_of(move), notes)


@fast_kernel
def of_position(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, notes: Notes
) -> None:
    feature(notes, LEAD, mind.lead / 2)
    if mind.listed and state.stage != DRAWING:
        feature(notes, BEST_WORTH, mind.options[mind.chosen].value / bot.point)
        feature(notes, BEST_LATER, mind.options[mind.chosen].later / bot.point)
    note_prospects(state, rules, bot, FIRST_PROSPECT, notes)


@fast_kernel
def shortlist(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, moves: Array
) -> int:
    count, chosen = 0, mind.options[mind.chosen]
    least = chosen.value + chosen.later - _CLOSE * bot.point
    for number in range(mind.listed if state.stage in (PLAYING, PLACING) else 0):
        option = mind.options[number]
        if option.value + option.later < least:
            continue
        moves[count] = _next_move(state, option)
        is_new = _is_still_open(state, rules, option)
        for index in range(count):
            is_new &= moves[index] != moves[count]
        count += is_new
    return count


FEATURES = Features(
    move=OF_MOVE,
    of_move=of_move,
    position=OF_POSITION,
    of_position=of_position,
    shortlist=shortlist,
    adviser={"breadth": 14, "slack": 14},  # too slow for the planner, but worth it here
    patience=0.9,
    look_ahead=LookAhead(moves=4, worlds=16, replies=True, trust=0.1, most_players=2),
    margin_weight=5.0,
    skipped_fields=(
        *("building", "farmer", "points", "start_tile", "mined", "retired", "played_symbols"),
        *("landscape_deck", "landscape_discards", "landscape_hand.size", "unseen landscapes"),
        *("building_deck", "building_discards", "building_hand.size", "unseen buildings"),
    ),
    skipped_kinds=MOVE_KINDS,
)
