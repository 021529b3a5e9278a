"""The planner's turn: claim the next link of its plan, or collect the cards for it."""

from balance.engine import (
    NO_BEST,
    NO_MOVE,
    NOTHING,
    Array,
    Best,
    Stream,
    better,
    detail_of,
    kernel,
    kind_of,
    make_move,
    may,
)
from balance.engine.bits import has_member
from balance.games.ticket_to_ride.bots.greedy import claim_value
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.paths import POINT, set_list_prices
from balance.games.ticket_to_ride.bots.tickets import (
    choose_tickets,
    review_plan,
    turns_left,
    wants_tickets,
)
from balance.games.ticket_to_ride.cards import can_draw_blind, can_take
from balance.games.ticket_to_ride.legal import claim_move, is_choosing_tickets, legal_moves
from balance.games.ticket_to_ride.records import (
    CARD_KINDS,
    CLAIM,
    COLORS,
    DRAW_BLIND,
    DRAW_TICKETS,
    GRAY,
    LOCOMOTIVE,
    MAX_LENGTH,
    OPEN,
    PAYMENTS,
    SECOND_CARD,
    TAKE_FACE_UP,
    Rules,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete

_BANNED = -1e9
_LAST_PICKINGS = 4.0  # points that beat two more cards when the end is near


@kernel
def _most_spare(mind: PlannerMind) -> int:
    """The colour with the most cards to spare. Each game has its own order for ties."""
    best = -(1 << 30)
    for color in range(COLORS):
        best = max(best, mind.spare[color] * COLORS + (color ^ mind.color_order))
    return (best % COLORS) ^ mind.color_order


@kernel
def _is_open(state: State, route: int) -> bool:
    return has_member(state.open_routes[state.seat], route)


@kernel
def _best_track(state: State, rules: Rules, mind: PlannerMind, link: int) -> int:
    """Of a link's open tracks, the one that the spare cards suit best."""
    first = int(rules.link_start[link])
    tracks = rules.link_start[link + 1] - first
    best, best_fit = first, -(1 << 30)
    for track in range(first, first + tracks * (tracks > 1)):
        color = rules.route_color[track]
        cards = 1000 if color == GRAY else mind.spare[color]
        fit = (cards - rules.route_length[track]) * COLORS + ((track % COLORS) ^ mind.color_order)
        if fit > best_fit and _is_open(state, track):
            best, best_fit = track, fit
    return best


@kernel
def share_out_hand(state: State, rules: Rules, mind: PlannerMind) -> None:
    """Give each planned link a track and a colour: coloured routes first, then gray ones."""
    plan, spare, grays = mind.plan, mind.spare, 0
    for card in range(CARD_KINDS):
        spare[card] = state.hand[state.seat, card]
    for index in range(plan.count):
        track = _best_track(state, rules, mind, plan.links[index])
        color = rules.route_color[track]
        mind.track[index], mind.color[index] = track, color
        spare[color] -= rules.route_length[track] * (color != GRAY)
        mind.grays[grays] = index
        grays += color == GRAY
    for gray in range(grays):
        index, color = mind.grays[gray], _most_spare(mind)
        mind.color[index] = color
        spare[color] -= rules.route_length[mind.track[index]]
    _count_lacking(mind)


@kernel
def _count_lacking(mind: PlannerMind) -> None:
    mind.lacking = -mind.spare[LOCOMOTIVE]
    for color in range(COLORS):
        mind.lacking -= min(mind.spare[color], 0)


@kernel
def _payment(state: State, route: int, color: int) -> int:
    return claim_move(route, color if state.hand[state.seat, color] else LOCOMOTIVE)


@kernel
def _planned_claim(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Prefers links that need no locomotive, and among them the long ones."""
    seat, best = state.seat, NO_BEST
    pressed = mind.turns_left <= mind.plan.count + bot.cash_in
    locomotives = state.hand[seat, LOCOMOTIVE] * (pressed or mind.lacking <= bot.patience)
    for index in range(mind.plan.count):
        track, color = mind.track[index], mind.color[index]
        length = rules.route_length[track]
        short = max(0, length - state.hand[seat, color])
        if short <= locomotives and length <= state.trains[seat]:
            best = better(best, _payment(state, track, color), length - 4.0 * short, whim)
    return best[0]


@kernel
def _extends_line(state: State, rules: Rules, route: int) -> int:
    """How many of the route's cities are loose ends of the seat's network."""
    degree = state.degree[state.seat]
    return (degree[rules.route_ends[route, 0]] & 1) + (degree[rules.route_ends[route, 1]] & 1)


@kernel
def _best_filler(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Best:
    """The route outside the plan that earns most for its turns and trains."""
    seat, best, turns = state.seat, NO_BEST, mind.turns_left
    trains = state.trains[seat] - mind.plan.trains
    train_price = bot.filler_train_price * min(1.0, turns / max(trains, 1))
    chain_bonus = bot.chain_bonus * rules.longest_path_bonus
    any_color, turns_per_card = _most_spare(mind), 2 / (bot.pace * rules.cards_drawn)
    for rank in range(rules.routes):
        route = rules.longest_first[rank]
        length = rules.route_length[route]
        points = rules.length_points[length]
        if points + chain_bonus - train_price * length < best[1]:  # shorter ones earn even less
            break
        if length > trains or not _is_open(state, route):
            continue
        color = any_color if rules.route_color[route] == GRAY else rules.route_color[route]
        waiting = max(0, length - mind.spare[color] - mind.spare[LOCOMOTIVE]) * turns_per_card
        if waiting <= turns:
            value = points - train_price * length - bot.turn_price * waiting
            value += chain_bonus * (_extends_line(state, rules, route) > 0)
            best = better(best, route * PAYMENTS + color, value, whim)
    return best


@kernel
def _pursue_filler(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Claim the best route outside the plan, or note the cards that it lacks."""
    filler = _best_filler(state, rules, bot, mind, whim)[0]
    if filler == NO_MOVE:
        return NO_MOVE
    route, color = divmod(filler, PAYMENTS)
    mind.spare[color] -= rules.route_length[route]
    _count_lacking(mind)
    return _payment(state, route, color) if mind.lacking <= 0 else NO_MOVE


@kernel
def _windfall(
    state: State, rules: Rules, mind: PlannerMind, whim: Stream, least: float, kept_trains: float
) -> int:
    """A route of at least `least` points that spare cards and spare trains pay for outright."""
    best, any_color = NO_BEST, _most_spare(mind)
    trains = min(int(state.trains[state.seat] - mind.plan.trains - kept_trains), MAX_LENGTH)
    if rules.length_points[max(0, min(mind.spare[any_color], trains))] < least:
        return NO_MOVE
    for rank in range(rules.routes):
        route = rules.longest_first[rank]
        length = rules.route_length[route]
        if rules.length_points[length] < least:
            break
        color = any_color if rules.route_color[route] == GRAY else rules.route_color[route]
        if length <= min(trains, mind.spare[color]) and _is_open(state, route):
            value = rules.length_points[length] + 0.5 * _extends_line(state, rules, route)
            best = better(best, claim_move(route, color), value, whim)
    return best[0]


@kernel
def _bridges_gap(state: State, rules: Rules, other: int, link: int) -> float:
    """1 if the link would join two parts of the other's network, and a half if it nearly would."""
    network, degree, near = state.network[other], state.degree[other], 0.0
    for end in range(2):
        here, there = rules.link_ends[link, end], rules.link_ends[link, 1 - end]
        if degree[here] == 0 or network[here] == network[there]:
            continue
        if degree[there]:
            return 1.0
        for way in range(rules.exit_start[there], rules.exit_start[there + 1]):
            beyond = rules.exit_city[way]
            is_open = state.access[other, rules.exit_link[way]] == OPEN
            if is_open and degree[beyond] and network[beyond] != network[here]:
                near = 0.5
    return near


@kernel
def _block(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> int:
    """The last open track in a gap of another's network, if spare cards pay for it."""
    best, any_color = better(NO_BEST, NO_MOVE, 0.0, whim), _most_spare(mind)
    trains = state.trains[state.seat] - mind.plan.trains
    for route in range(rules.routes):
        length, link = rules.route_length[route], rules.route_link[route]
        color = any_color if rules.route_color[route] == GRAY else rules.route_color[route]
        if length > min(trains, mind.spare[color]) or not _is_open(state, route):
            continue
        free_tracks = 0
        for track in range(rules.link_start[link], rules.link_start[link + 1]):
            free_tracks += _is_open(state, track)
        if free_tracks > 1 and rules.doubles_open:
            continue
        harm = 0.0
        for other in range(rules.players):
            if other != state.seat and state.access[other, link] == OPEN:
                harm += _bridges_gap(state, rules, other, link)
        if harm:
            value = bot.blocking * harm - mind.list_price[link] / POINT
            best = better(best, claim_move(route, color), value, whim)
    return best[0]


@kernel
def _pick_card(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """A face-up card that it lacks, else a blind one, else any that it may take."""
    best = NO_BEST
    if may(bot, DRAW_BLIND) and can_draw_blind(state):
        best = better(best, DRAW_BLIND, 0.5, whim)
    for slot in range(rules.display_size * may(bot, TAKE_FACE_UP)):
        card = state.display[slot]
        if card == NOTHING:
            continue
        value = -mind.spare[card] if mind.spare[card] < 0 else 0.001 * mind.spare[card]
        if card == LOCOMOTIVE:
            value = 0.75 if mind.lacking == 1 else 0.25
        if value >= best[1] and can_take(state, rules, slot):
            best = better(best, make_move(TAKE_FACE_UP, slot), value, whim)
    return best[0]


@kernel
def _tickets_closed_by(state: State, rules: Rules, route: int) -> int:
    """The points of the seat's tickets that this route would complete."""
    seat, network, points = state.seat, state.network[state.seat], 0
    here, there = network[rules.route_ends[route, 0]], network[rules.route_ends[route, 1]]
    for index in range(state.held_count[seat] * (here != there)):
        ticket = state.held[seat, index]
        start, goal = network[rules.ticket_ends[ticket, 0]], network[rules.ticket_ends[ticket, 1]]
        if (start == here and goal == there) or (start == there and goal == here):
            points += rules.ticket_points[ticket]
    return points


@kernel
def _best_now(state: State, rules: Rules, bot: PlannerWeights, whim: Stream, moves: Array) -> int:
    """For its last turn, or when nothing serves the plan: the most points from this one move."""
    best, seat, unfinished = NO_BEST, state.seat, False
    for index in range(state.held_count[seat]):
        unfinished |= not is_complete(state, rules, seat, state.held[seat, index])
    for index in range(legal_moves(state, rules, moves)):
        move, kind = moves[index], kind_of(moves[index])
        value = -2.0 if kind == DRAW_TICKETS else -1.0
        if kind == CLAIM:
            route = detail_of(move) // PAYMENTS
            value = claim_value(state, rules, move)
            if unfinished:
                value += 2 * _tickets_closed_by(state, rules, route)
            value += 0.1 * rules.longest_path_bonus * _extends_line(state, rules, route)
        best = better(best, move, value if may(bot, kind) else _BANNED, whim)
    return best[0]


@kernel
def _claim_or_tickets(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """NO_MOVE if it would rather take cards."""
    share_out_hand(state, rules, mind)
    is_nearly_done = mind.plan.count <= bot.draw_ahead
    if is_nearly_done and may(bot, DRAW_TICKETS) and wants_tickets(state, rules, bot, mind):
        return DRAW_TICKETS
    if not may(bot, CLAIM):
        return NO_MOVE
    move = _planned_claim(state, rules, bot, mind, whim)
    if move == NO_MOVE and bot.blocking > 0:
        move = _block(state, rules, bot, mind, whim)
    if move != NO_MOVE:
        return move
    if mind.plan.count == 0:
        return _pursue_filler(state, rules, bot, mind, whim)
    if mind.turns_left <= bot.cash_in:
        return _windfall(state, rules, mind, whim, _LAST_PICKINGS, 0.0)
    return _windfall(state, rules, mind, whim, bot.windfall, bot.spare_trains)


@kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if not mind.has_prices:
        set_list_prices(rules, bot, mind, whim)
    move = NO_MOVE
    if state.stage != SECOND_CARD:
        mind.turns_left = turns_left(state, rules)
        review_plan(state, rules, bot, mind)
        if is_choosing_tickets(state):
            return choose_tickets(state, rules, bot, mind, whim)
        if state.last_turns:
            return _best_now(state, rules, bot, whim, moves)
        move = _claim_or_tickets(state, rules, bot, mind, whim)
    else:
        _note_new_cards(state, mind)
    if move == NO_MOVE:
        for card in range(CARD_KINDS):
            mind.hand_seen[card] = state.hand[state.seat, card]
        move = _pick_card(state, rules, bot, mind, whim)
    return _best_now(state, rules, bot, whim, moves) if move == NO_MOVE else move


@kernel
def _note_new_cards(state: State, mind: PlannerMind) -> None:
    for card in range(CARD_KINDS):
        mind.spare[card] += state.hand[state.seat, card] - mind.hand_seen[card]
    _count_lacking(mind)
