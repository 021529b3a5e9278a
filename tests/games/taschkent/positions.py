"""Positions set up by hand."""

import numpy as np

from balance.engine import Stream, detail_of, kind_of, make_move
from balance.games.taschkent import GAME
from balance.games.taschkent.board import pair
from balance.games.taschkent.bots.planner import planner
from balance.games.taschkent.records import (
    CARDS,
    PLAY_MONEY,
    SELL_FOR_MONEY,
    SELLING,
    TAKE_TUGRIK,
    VISIT_KALMYK,
)
from balance.games.taschkent.trade import find_seller
from tests.helpers import new_match, own_record


def table(players=3, deal=0, **settings):
    """With five Tugrik, which pay for any move."""
    return new_match(GAME, players, deal, **{"start_money": 5} | settings)


def visit(match, field):
    match.play(make_move(match.rules.visit_kind[field], field))


def details(match, *kinds):
    return sorted(detail_of(move) for move in match.legal_moves() if kind_of(move) in kinds)


def kinds(match):
    return {kind_of(move) for move in match.legal_moves()}


def destinations(match):
    return details(match, *range(VISIT_KALMYK + 1))


def put_driver(match, seat, field):
    match.state.driver[seat] = field
    match.state.drivers[field] += 1


def put_posts(match, seat, region, count=1):
    match.state.posts_in_supply[seat] -= count
    match.state.posts[seat, region] += count
    match.state.all_posts[region] += count


def give_card(match, kind, seat=0):
    state = match.state
    state.action_deck[kind - PLAY_MONEY] -= 1
    state.supply[CARDS] -= 1
    state.action_hand[seat, kind - PLAY_MONEY] += 1
    state.action_hand_size[seat] += 1


def idle_turns(match, count):
    """Turns that take 1 Tugrik and nothing from the caravan."""
    for _ in range(count):
        match.state.driven = True
        match.play(TAKE_TUGRIK)


def idle_round(match):
    idle_turns(match, match.rules.players)


def open_market(match):
    state = match.state
    state.stage, state.market, state.cycle_round = SELLING, 0, 2
    assert find_seller(state, match.rules, state.starter)


def sale(good, region, kind=SELL_FOR_MONEY):
    return make_move(kind, pair(good, region))


def put_stall(match, seat, region, good):
    put_posts(match, seat, region)
    match.state.goods[seat, good] += 1


def think(match, bot="planner", banned=(), **weights):
    """(move, bot, mind), from a blank mind and without whimsy."""
    player = GAME.player(bot, banned=banned, weights={"whimsy": 0, "temper": 0, **weights})
    record, mind = own_record(GAME, player, match.rules), player.strategy.mind()
    with np.errstate(over="ignore"):
        return planner(match.state, match.rules, record, mind, Stream(), None), record, mind


def choice(match, bot="planner", banned=(), **weights):
    return think(match, bot, banned, **weights)[0]
