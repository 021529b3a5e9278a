"""A bot of your own. It hoards cards, and then claims the longest route that it can.

balance run ticket-to-ride --plugin examples/hoarder_bot.py --bots hoarder,greedy
"""

from balance.engine import NO_BEST, Bot, Strategy, better, detail_of, kernel, kind_of, weight
from balance.games.ticket_to_ride.legal import legal_moves
from balance.games.ticket_to_ride.records import CLAIM, DRAW_BLIND, KEEP_TICKETS, PAYMENTS


class Hoard(Bot):
    shortest: int = weight(5, "Shortest route that beats more cards", low=1, high=8)


@kernel
def hoarder(state, rules, bot, mind, whim, moves):
    best = NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        value = 0.0 if kind_of(move) == DRAW_BLIND else -9.0
        if kind_of(move) == CLAIM:
            enough = min(bot.shortest, state.trains[state.seat] // 3, 9 - 9 * state.last_turns)
            value = rules.route_length[detail_of(move) // PAYMENTS] - enough + 0.5
        elif kind_of(move) == KEEP_TICKETS:
            value = -detail_of(move)  # as few as it may
        best = better(best, move, value, whim)  # ties are drawn by lot
    return best[0]


BOTS = {"ticket-to-ride": [Strategy("hoarder", "Hoards, then builds long", hoarder, Hoard)]}
