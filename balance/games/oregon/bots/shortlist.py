"""The placements that the planner's cards reach, and how it takes the best of them in order."""

from typing import Any

import numpy as np

from balance.engine import Stream, below, fast_kernel
from balance.games.oregon.bots.hand import lacking, symbols_in
from balance.games.oregon.bots.maps import NO_VALUE, Value, or_none, overlap, span, when
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.values import group_prices, group_worth, marker_gain
from balance.games.oregon.records import MAX_CELLS, STATION, STORE, Rules, State

# An entry packs three things into one number, from the high bits down: a value, a random number
# that breaks ties, and a cell. The last two are scrambled.
Entry: Any = np.int32
_LOW_BITS = 16
_LOW_MASK = (1 << _LOW_BITS) - 1
_CELL_MASK = (1 << MAX_CELLS.bit_length()) - 1
_LOT_MASK = _LOW_MASK - _CELL_MASK
NO_ENTRY = int(NO_VALUE) << _LOW_BITS | _LOW_MASK  # any lower number also means none


@fast_kernel
def _toll(state: State, mind: PlannerMind) -> Value:
    """Return the price of a cell that needs the joker.

    It is at least 1, so the joker is never wasted.
    """
    return Value((mind.joker_price + 1) * (not state.joker_played))


@fast_kernel
def value_farmers(state: State, rules: Rules, mind: PlannerMind, hand: int, joker: bool) -> None:
    near, links, prices = state.buildings_near, state.links[state.seat], group_prices(rules, mind)
    missing, lines, toll = Value(lacking(hand)), Value(symbols_in(hand) * joker), _toll(state, mind)
    store, station = Value(mind.store_gain), Value(mind.station_gain)
    refund = Value(mind.joker_price - mind.store_gain)
    for cell in range(span(rules)):
        is_dear, by_store = overlap(rules.pair[cell], missing), near[STORE, cell] > 0
        value = Value(
            mind.worth[0, cell]
            + group_worth(Value(links[cell]), prices)
            + when(near[STATION, cell] > 0, station)
            + when(by_store, store)
            + when(is_dear, Value(when(by_store, refund) - toll))
        )
        is_reached = (not is_dear) | (overlap(rules.symbols[cell], lines))
        mind.value[cell] = or_none(is_reached & (state.open_to[cell] > 0), value)


@fast_kernel
def value_sites(
    state: State, rules: Rules, mind: PlannerMind, index: int, hand: int, joker: bool
) -> None:
    building, near = mind.piece[index], state.farmers_near[state.seat]
    marker = marker_gain(building, mind.store_gain, mind.station_gain)
    refund = marker_gain(building, mind.joker_price - mind.store_gain, 0)
    worths, lines, toll = mind.worth[index], Value(symbols_in(hand)), _toll(state, mind)
    for cell in range(span(rules)):
        is_dear, pays_seat = not overlap(rules.symbols[cell], lines), near[cell] > 0
        value = Value(
            worths[cell]
            + when(pays_seat, marker)
            + when(is_dear, Value(when(pays_seat, refund) - toll))
        )
        is_reached = (not is_dear) | joker
        mind.value[cell] = or_none(is_reached & (worths[cell] > NO_VALUE), value)


@fast_kernel
def draw_lots(whim: Stream) -> int:
    """Return a number that puts the cells in a random order."""
    return below(whim, 1 << 31)


@fast_kernel
def enter(rules: Rules, bot: PlannerWeights, mind: PlannerMind, index: int, lots: int) -> int:
    """Make a piece's entries from `mind.value`, and return the best."""
    entries, best = mind.entries[index], Entry(NO_ENTRY)
    shuffle, key = Entry(lots >> _LOW_BITS << 1 | 1), Entry(lots & _LOW_MASK)
    for cell in range(span(rules)):
        lot = Entry(Entry(bot.lots[cell] * shuffle) & _LOT_MASK)
        low = Entry(Entry(lot | Entry(cell)) ^ key)
        entry = Entry(Entry(Entry(mind.value[cell]) << _LOW_BITS) | low)
        entries[cell], best = entry, max(best, entry)
    return int(best)


@fast_kernel
def next_best(rules: Rules, mind: PlannerMind, index: int, previous: int) -> int:
    entries, best, limit = mind.entries[index], Entry(NO_ENTRY), Entry(previous)
    for cell in range(span(rules)):
        best = max(best, entries[cell] if entries[cell] < limit else Entry(NO_ENTRY))
    return int(best)


@fast_kernel
def front_runner(mind: PlannerMind, for_farmer: int) -> tuple[int, int]:
    """Return the piece with the best entry not yet tried, and its value, which may be NO_VALUE."""
    front, best = 0, mind.best[0] + (for_farmer << _LOW_BITS) * (mind.best[0] > NO_ENTRY)
    for index in range(1, mind.pieces):
        front = index if mind.best[index] > best else front
        best = max(best, mind.best[index])
    return front, value_of(best)


@fast_kernel
def value_of(entry: int) -> int:
    return entry >> _LOW_BITS


@fast_kernel
def cell_of(entry: int, lots: int) -> int:
    return (entry ^ lots) & _CELL_MASK
