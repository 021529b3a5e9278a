"""Where the planner puts its start tile."""

from balance.engine import Stream, fast_kernel, may
from balance.games.oregon.bots.hand import hand_of
from balance.games.oregon.bots.maps import (
    MARGIN,
    ZERO,
    Value,
    factor,
    most_around,
    or_none,
    part,
    span,
    stride,
    sum_around,
    when,
)
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.shortlist import cell_of, draw_lots, enter, value_farmers
from balance.games.oregon.bots.values import map_worths
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import COAL, GOLD, JOKER, Rules, State

_START_PAY = 4  # what the start tile is taken to pay, in points
MOST_START_WORTH = 40


@fast_kernel
def _value_sites(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Value each site for the start tile, which should open good cells to it and few to others.

    On entry `mind.value` holds the values of its first farmer, and on return those of the tile.
    """
    pay, most = Value(bot.point * _START_PAY), Value(bot.point * MOST_START_WORTH)
    shelter, apart = Value(bot.point * bot.start_shelter), Value(bot.point * bot.start_apart)
    choice, fits = factor(bot.start_choice), Value(piece_bit(state.start_tile[state.seat]))
    for cell in range(span(rules)):
        worth = min(max(ZERO, Value(mind.value[cell] + pay)), most)
        mines = state.buildings_near[COAL, cell] | state.buildings_near[GOLD, cell]
        price = Value(shelter + when((state.offer[cell] > 0) | (mines > 0), apart))
        mind.next_door[MARGIN + cell] = worth
        mind.hope[MARGIN + cell] = when(state.open_to[cell] > 0, Value(part(worth, choice) - price))
    width = stride(rules)
    for cell in range(span(rules)):
        best = most_around(mind.next_door, rules, cell, width)
        value = Value(best + sum_around(mind.hope, rules, cell, width))
        mind.value[cell] = or_none(Value(state.open_to[cell] & fits) != 0, value)


@fast_kernel
def start_site(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    map_worths(state, rules, bot, mind)
    value_farmers(state, rules, mind, hand_of(state), may(bot, JOKER))
    _value_sites(state, rules, bot, mind)
    lots = draw_lots(whim)
    return cell_of(enter(rules, bot, mind, 0, lots), lots)
