"""Which deck the planner draws from."""

from balance.engine import fast_kernel, may, pile_size
from balance.games.oregon.bots.hand import hand_of, lacking, symbols_in
from balance.games.oregon.bots.maps import ZERO, Value, overlap, span, times, when
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.values import group_prices, group_worth
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import (
    BUILDING,
    BUILDINGS,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    POST,
    Rules,
    State,
)

_MOST_LAG = 10.0  # the most lag that counts, in points


@fast_kernel
def _best_sites(state: State, rules: Rules, building: int) -> tuple[float, float]:
    """Return the planner's advantage at the best green site, and at the best for `building`.

    The advantage is its farmers around the site, less those of an average rival.
    """
    near, players, fits = state.farmers_near[state.seat], Value(rules.players), piece_bit(building)
    green = fitting = ZERO
    for cell in range(span(rules)):
        farmers = Value(times(players, Value(near[cell])) - Value(state.crowd[cell]))
        green = max(green, when(state.open_to[cell] & piece_bit(POST) > 0, farmers))
        fitting = max(fitting, when(overlap(state.open_to[cell], Value(fits)), farmers))
    share = 1 / (rules.players - 1)
    return int(green) * share, int(fitting) * share


@fast_kernel
def _further_reach(state: State, rules: Rules, mind: PlannerMind) -> int:
    """Return the most that one more landscape card could add to a farmer, by the last plan."""
    hand, prices = hand_of(state), group_prices(rules, mind)
    missing, lines, links = Value(lacking(hand)), Value(symbols_in(hand)), state.links[state.seat]
    by_pair = by_line = ZERO
    for cell in range(span(rules)):
        worth = Value(mind.worth[0, cell] + group_worth(Value(links[cell]), prices))
        worth = when(state.open_to[cell] > 0, worth)
        by_pair = max(by_pair, when(not overlap(rules.pair[cell], missing), worth))
        by_line = max(by_line, when(overlap(rules.symbols[cell], lines), worth))
    return int(by_line) - int(by_pair)


@fast_kernel
def _wants_second_card(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> bool:
    """Return whether the planner has a good site, and a building card that makes little of it."""
    held = 0
    for building in range(BUILDINGS):
        held += building * state.building_hand[state.seat, building]
    green, fitting = _best_sites(state, rules, held)
    wish = bot.draw_hope * bot.mean_pay * green - bot.draw_held * bot.usual_pay[held] * fitting
    wish -= bot.draw_price + bot.draw_early * mind.card_future
    could_end = state.settled[state.seat] + 2 >= rules.farmers
    wish -= bot.draw_stall * max(-_MOST_LAG, min(_MOST_LAG, mind.lead)) * could_end
    return wish > 0 and bot.point * wish > bot.draw_reach * _further_reach(state, rules, mind)


@fast_kernel
def choose_deck(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Choose the deck to draw from.

    Two landscape cards come first, for without them the planner cannot place a farmer.
    """
    seat = state.seat
    landscapes, buildings = state.landscape_hand[seat], state.building_hand[seat]
    has_room = (pile_size(landscapes) >= 2) & (pile_size(buildings) == 1)
    if not (has_room & may(bot, BUILDING) & may(bot, DRAW_BUILDING)):
        return DRAW_LANDSCAPE
    is_due = state.settled[seat] >= bot.second_card * rules.farmers
    return (
        DRAW_BUILDING if is_due or _wants_second_card(state, rules, bot, mind) else DRAW_LANDSCAPE
    )
