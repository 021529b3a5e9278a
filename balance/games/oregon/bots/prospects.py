"""What the board still promises. The learned bot judges a position by these features."""

from balance.engine import Notes, fast_kernel, feature
from balance.games.oregon.bots.maps import ZERO, Value, excess, overlap, span, times, when
from balance.games.oregon.bots.mind import PlannerWeights
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import (
    COAL,
    GOLD,
    HARBOR,
    POST,
    SCORED,
    STATION,
    STORE,
    Rules,
    State,
)

# A seat's advantage at a site is its farmers around it, less those of an average rival.
_OF_A_SEAT = (
    "advantage on green",
    "advantage on the shore",
    "advantage in the mountains",
    "advantage at a church",
    "advantages in all",
    "rail sites",
    "cells that complete a group",
    "cells that begin a group",
)
ON_GREEN, ON_SHORE, IN_MOUNTAINS, AT_CHURCH, IN_ALL, RAILS, COMPLETING, BEGINNING = range(
    len(_OF_A_SEAT)
)
_OF_THE_BOARD = (
    "points ahead",
    "points behind",
    "farmers ahead",
    "pay of the best cell",
    "pay of all good cells",
    "cells by stores",
    "cells by stations",
)
AHEAD, BEHIND, FARMERS_AHEAD, BEST_PAY, GOOD_PAY, BY_STORES, BY_STATIONS = range(len(_OF_THE_BOARD))

PROSPECTS = (
    *_OF_THE_BOARD,
    *(f"own {name}" for name in _OF_A_SEAT),
    *(f"rival's {name}" for name in _OF_A_SEAT),
)
_OWN, _RIVALS = len(_OF_THE_BOARD), len(_OF_THE_BOARD) + len(_OF_A_SEAT)

_FARMER = Value(6)  # an advantage of one farmer; any number of rivals divides it
_POOR_PAY, _RICH_PAY = Value(2), Value(30)  # a cell's pay counts as good between these


@fast_kernel
def _likely_score(state: State, bot: PlannerWeights, seat: int) -> float:
    """Return a rival's score, with its hidden coal and gold at their mean."""
    coal, gold = state.tiles_held[seat, 0], state.tiles_held[seat, 1]
    return state.score[seat] + bot.tile_mean[0] * coal + bot.tile_mean[1] * gold


@fast_kernel
def leading_rival(state: State, rules: Rules, bot: PlannerWeights) -> int:
    rival, top = 0, -1.0
    for other in range(rules.players):
        score = _likely_score(state, bot, other)
        if other != state.seat and score > top:
            rival, top = other, score
    return rival


@fast_kernel
def _note_sites(state: State, rules: Rules, seat: int, first: int, notes: Notes) -> None:
    """Note how well the free sites would pay a seat, if it came to build there."""
    near, rival_share = state.farmers_near[seat], Value(_FARMER // (rules.players - 1))
    green = shore = mountain = church = total = rails = ZERO
    for cell in range(span(rules)):
        own, crowd, pieces = Value(near[cell]), Value(state.crowd[cell]), state.open_to[cell]
        advantage = Value(times(_FARMER, own) - times(rival_share, Value(crowd - own)))
        on_green = when(overlap(pieces, Value(piece_bit(POST))), advantage)
        on_mountain = when(overlap(pieces, Value(piece_bit(COAL))), advantage)
        green, mountain = max(green, on_green), max(mountain, on_mountain)
        shore = max(shore, when(overlap(pieces, Value(piece_bit(HARBOR))), advantage))
        church = max(church, times(on_green, crowd))
        total = Value(total + excess(Value(on_green + on_mountain), _FARMER))
        rails = Value(rails + Value(overlap(pieces, Value(piece_bit(STATION))) & (own > ZERO)))
    feature(notes, first + ON_GREEN, 2 * green // _FARMER)
    feature(notes, first + ON_SHORE, 2 * shore // _FARMER)
    feature(notes, first + IN_MOUNTAINS, 2 * mountain // _FARMER)
    feature(notes, first + AT_CHURCH, church // _FARMER)
    feature(notes, first + IN_ALL, total // _FARMER)
    feature(notes, first + RAILS, min(rails, 4))


@fast_kernel
def _note_groups(state: State, rules: Rules, seat: int, first: int, notes: Notes) -> None:
    links, needed = state.links[seat], Value(rules.group_size - 1)
    completing = beginning = ZERO
    for cell in range(span(rules)):
        joined = when((state.open_to[cell] > 0) & (links[cell] < SCORED), Value(links[cell]))
        completing = Value(completing + Value(joined >= needed))
        beginning = Value(beginning + Value((joined > ZERO) & (joined < needed)))
    feature(notes, first + COMPLETING, completing)
    feature(notes, first + BEGINNING, beginning // 2)


@fast_kernel
def _note_cells(state: State, rules: Rules, bot: PlannerWeights, first: int, notes: Notes) -> None:
    """Note what the free cells would pay anybody's farmer."""
    near, coal, gold = state.buildings_near, Value(bot.tile_mean[0]), Value(bot.tile_mean[1])
    best = total = stores = stations = ZERO
    for cell in range(span(rules)):
        is_free = state.open_to[cell] > 0
        ore = Value(times(coal, Value(near[COAL, cell])) + times(gold, Value(near[GOLD, cell])))
        pay = when(is_free, Value(state.offer[cell] + ore))
        best, total = max(best, pay), Value(total + excess(min(pay, _RICH_PAY), _POOR_PAY))
        stores = Value(stores + Value(is_free & (near[STORE, cell] > 0)))
        stations = Value(stations + Value(is_free & (near[STATION, cell] > 0)))
    feature(notes, first + BEST_PAY, best)
    feature(notes, first + GOOD_PAY, total // 2)
    feature(notes, first + BY_STORES, stores)
    feature(notes, first + BY_STATIONS, stations)


@fast_kernel
def note_prospects(
    state: State, rules: Rules, bot: PlannerWeights, first: int, notes: Notes
) -> None:
    """Note the features in PROSPECTS, of which the first has the number `first`."""
    seat, rival = state.seat, leading_rival(state, rules, bot)
    own_score = state.score[seat] + state.points[seat, COAL] + state.points[seat, GOLD]
    lead = own_score - _likely_score(state, bot, rival)
    feature(notes, first + AHEAD, max(lead, 0.0))
    feature(notes, first + BEHIND, max(-lead, 0.0))
    feature(notes, first + FARMERS_AHEAD, state.settled[seat] - state.settled[rival])
    _note_cells(state, rules, bot, first, notes)
    _note_sites(state, rules, seat, first + _OWN, notes)
    _note_groups(state, rules, seat, first + _OWN, notes)
    _note_sites(state, rules, rival, first + _RIVALS, notes)
    _note_groups(state, rules, rival, first + _RIVALS, notes)
