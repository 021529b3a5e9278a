"""The planner's cards: which link each is meant for, and which to take next."""

from typing import Any

import numpy as np

from balance.engine import NO_MOVE, NOTHING, fast_kernel, make_move, may, pile_size
from balance.engine.bits import has_member
from balance.games.ticket_to_ride.bots.bans import may_claim
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.cards import can_draw_blind, can_take_locomotive
from balance.games.ticket_to_ride.legal import claim_move
from balance.games.ticket_to_ride.records import (
    CARD_KINDS,
    COLORS,
    DRAW_BLIND,
    GRAY,
    LOCOMOTIVE,
    MAX_DISPLAY,
    MAX_ROUTES,
    TAKE_FACE_UP,
    Rules,
    State,
)

# The processor cannot predict most choices here, so they are made without branches: a candidate's
# worth, its place among equals and its number go into one integer, and the largest wins.
Key: Any = np.int32  # eight of them fit into a vector
_NEVER = -(1 << 24)
_ANY_COLOR = 1000  # the fit of a gray track
_BLIND = 1000  # the worth of a blind card. A face-up one that is merely spare counts its cards
_WANTED = 2000
_FOR_FERRY = 3000


@fast_kernel
def is_open(state: State, route: int) -> bool:
    return has_member(state.open_routes[state.seat], route)


@fast_kernel
def payment(state: State, rules: Rules, route: int, color: int) -> int:
    takes_color = rules.route_ferry[route] < rules.route_length[route]
    has_color = state.hand[state.seat, color] > 0
    return claim_move(route, color if takes_color & has_color else LOCOMOTIVE)


@fast_kernel
def tightest_color(mind: PlannerMind, cards: int) -> int:
    """Return the colour with the fewest spare cards that still make `cards`, or else with the most.

    That way a short gray route does not break up the cards for a long one.
    """
    best, needed = Key(_NEVER), Key(cards)
    for color in range(COLORS):
        spare = mind.spare[color]
        fit = Key(_ANY_COLOR - spare) if spare >= needed else spare
        best = max(best, Key((fit * COLORS + mind.color_rank[color]) * COLORS + color))
    return int(best) % COLORS


@fast_kernel
def _fit(state: State, rules: Rules, mind: PlannerMind, track: int) -> int:
    color = rules.route_color[track]
    cards = mind.spare[color] + _ANY_COLOR * (color == GRAY) - rules.route_length[track]
    cards += _NEVER * (not may_claim(state, mind, track))
    return (cards * COLORS + mind.color_rank[track % COLORS]) * MAX_ROUTES + track


@fast_kernel
def _best_track(state: State, rules: Rules, mind: PlannerMind, link: int) -> int:
    """Return the open track of a link that the spare cards suit best."""
    first, last = int(rules.link_start[link]), rules.link_start[link + 1] - 1
    if first == last:
        return first
    best = max(_fit(state, rules, mind, first), _fit(state, rules, mind, last))
    for track in range(first + 1, last):
        best = max(best, _fit(state, rules, mind, track))
    return best % MAX_ROUTES


@fast_kernel
def count_spare(state: State, mind: PlannerMind) -> None:
    """Hold the hand against the cards that are set aside."""
    hand, lacking = state.hand[state.seat], 0
    for color in range(COLORS):
        spare = hand[color] - mind.needs[color]
        mind.spare[color] = spare
        lacking -= min(spare, 0)
    mind.spare[LOCOMOTIVE] = hand[LOCOMOTIVE] - mind.needs[LOCOMOTIVE]
    mind.lacking = lacking - mind.spare[LOCOMOTIVE]


@fast_kernel
def _surplus(state: State, mind: PlannerMind) -> int:
    """Count the coloured cards that the plan has no use for."""
    return state.hand_size[state.seat] - pile_size(mind.needs) + mind.lacking


@fast_kernel
def free_hand(state: State, mind: PlannerMind) -> None:
    mind.is_shared = False
    for card in range(CARD_KINDS):
        mind.spare[card], mind.needs[card] = state.hand[state.seat, card], 0


@fast_kernel
def set_aside(mind: PlannerMind, color: int, cards: int) -> None:
    mind.lacking += cards - min(max(mind.spare[color], 0), cards)
    mind.spare[color] -= cards
    mind.needs[color] += cards


@fast_kernel
def set_aside_locomotives(mind: PlannerMind, locomotives: int) -> None:
    mind.lacking += locomotives
    mind.spare[LOCOMOTIVE] -= locomotives
    mind.needs[LOCOMOTIVE] += locomotives


@fast_kernel
def is_sharing_stale(state: State, mind: PlannerMind) -> bool:
    """Return whether the plan has changed, or cards have come for which it has no use so far."""
    return not mind.is_shared or (mind.has_choices & (_surplus(state, mind) != mind.surplus))


@fast_kernel
def share_out_hand(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Give each planned link a track and a colour: coloured routes first, then gray ones."""
    plan, grays, doubles = mind.plan, 0, 0
    free_hand(state, mind)
    mind.lacking = -mind.spare[LOCOMOTIVE]
    for index in range(plan.count):
        link = plan.links[index]
        track = _best_track(state, rules, mind, link)
        color = rules.route_color[track]
        mind.track[index], mind.color[index] = track, color
        set_aside(mind, color, bot.cards_wanted[track] * (color != GRAY))
        mind.grays[grays] = index
        grays += color == GRAY
        doubles += rules.link_start[link + 1] - rules.link_start[link] - 1
    for gray in range(grays):
        index = mind.grays[gray]
        cards = bot.cards_wanted[mind.track[index]]
        mind.color[index] = tightest_color(mind, cards)
        set_aside(mind, mind.color[index], cards)
    for index in range(plan.count if rules.has_ferries else 0):
        set_aside_locomotives(mind, rules.route_ferry[mind.track[index]])
    mind.is_shared, mind.has_choices = plan.count > 0, grays + doubles > 0
    mind.surplus = _surplus(state, mind)


@fast_kernel
def is_wanted_face_up(state: State, rules: Rules, mind: PlannerMind) -> bool:
    """Return whether the display has a card that the planner lacks."""
    wanted = False
    for slot in range(rules.display_size):
        wanted |= (mind.spare[max(state.display[slot], 0)] < 0) & (state.display[slot] != NOTHING)
    return wanted


@fast_kernel
def pick_card(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Choose a card to take.

    In order of preference: a locomotive for a ferry; the face-up colour that it lacks most; a
    locomotive, if it lacks just one card or time is short; a blind card; any card that it may take.
    """
    wish = mind.wish
    for color in range(COLORS):
        spare = mind.spare[color]
        worth = _WANTED - spare if spare < 0 else spare
        wish[1 + color] = worth * COLORS + mind.color_rank[color]
    is_pressed = mind.turns_left <= mind.plan.count + mind.lacking * bot.haste
    needs_one = (mind.lacking == 1) | (mind.lacking > 0) & is_pressed
    locomotive = _BLIND + 1 if needs_one else _BLIND - 1
    locomotive = _FOR_FERRY if mind.spare[LOCOMOTIVE] < 0 else locomotive
    wish[1 + LOCOMOTIVE] = locomotive * COLORS if can_take_locomotive(state, rules) else -1
    wish[1 + NOTHING] = best = -1
    for slot in range(MAX_DISPLAY):
        best = max(best, wish[1 + state.display[slot]] * MAX_DISPLAY + slot)
    best = best if may(bot, TAKE_FACE_UP) else -1
    if best < _BLIND * COLORS * MAX_DISPLAY and may(bot, DRAW_BLIND) and can_draw_blind(state):
        return DRAW_BLIND
    return make_move(TAKE_FACE_UP, best % MAX_DISPLAY) if best >= 0 else NO_MOVE
