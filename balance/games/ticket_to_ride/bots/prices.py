"""The planner's tables for the empty board, worked out from the rules and its weights."""

import math

import numpy as np

from balance.engine import Array
from balance.games.ticket_to_ride.bots.mind import (
    QUARTERS,
    TRAINS_PER_CLAIM,
    TYPICAL_LINK,
    PlannerWeights,
)
from balance.games.ticket_to_ride.bots.odds import mean_surcharge
from balance.games.ticket_to_ride.records import GRAY, MAX_PLAYERS, Rules

POINT = 32  # prices are whole numbers, this many to a point
LEAST_PRICE, MOST_PRICE = POINT // 2, 200 * POINT
FAR = 0x7FFF  # the most that a table holds
SIXTEENTHS = 16
_LONE_TRACK = 3  # a route without a twin is as urgent as a twin with so many more spaces


def _is_crowded(rules: Rules) -> bool:
    """Return whether the table is full. Then hubs and the open board's ways are too often taken."""
    return rules.players == MAX_PLAYERS


def _note_shortcuts(rules: Rules, bot: PlannerWeights) -> None:
    careful = (1.0, 0.0, math.inf) if _is_crowded(rules) else None
    guesswork, detour, bot.estimate_margin = careful or (bot.guesswork, bot.detour, bot.doubt)
    bot.guess_factor, bot.step_limit = int(guesswork * SIXTEENTHS), int(detour * POINT)


def _plain_price(rules: Rules, bot: PlannerWeights, lengths: Array | int) -> Array:
    points = rules.length_points[lengths]
    return bot.claim_price + bot.train_price * lengths - bot.route_appeal * points


def _hubs(rules: Rules) -> Array:
    """Return how much more than usual each link's cities are on tickets, as a share.

    A network through such cities is likelier to serve the tickets that are drawn later.
    """
    points = np.zeros(rules.cities)
    np.add.at(
        points, rules.ticket_ends[: rules.tickets], rules.ticket_points[: rules.tickets, None]
    )
    if not points.any():
        return np.zeros(rules.links)
    return points[rules.link_ends[: rules.links]].mean(axis=1) / points.mean() - 1


def _price_links(rules: Rules, bot: PlannerWeights) -> None:
    prices = _plain_price(rules, bot, rules.link_length[: rules.links])
    if not _is_crowded(rules):
        prices -= bot.hub_appeal * _hubs(rules)
    hazards = bot.tunnel_price * mean_surcharge(rules) * rules.route_tunnel[: rules.routes]
    hazards += bot.ferry_price * rules.route_ferry[: rules.routes]
    # A link has the hazard of its easiest track
    prices += np.minimum.reduceat(hazards, rules.link_start[: rules.links])
    bot.link_price[: rules.links] = np.clip(POINT * prices, LEAST_PRICE, MOST_PRICE)


def _price_ways(rules: Rules, bot: PlannerWeights) -> None:
    """Price the cheapest way between any two cities (Floyd–Warshall)."""
    between = np.full((rules.cities, rules.cities), FAR)
    first, second = rules.link_ends[: rules.links].T
    between[first, second] = between[second, first] = bot.link_price[: rules.links]
    np.fill_diagonal(between, 0)
    for via in range(rules.cities):
        np.minimum(between, between[:, [via]] + between[via], out=between)
    bot.between[: rules.cities, : rules.cities] = between


def _note_colors(rules: Rules, bot: PlannerWeights) -> None:
    links, colors = rules.route_link[: rules.routes], rules.route_color[: rules.routes]
    spaces = np.zeros((GRAY + 1, len(rules.link_length)), int)
    spaces[colors, links] = rules.link_length[links]
    bot.gray_spaces, bot.colored_spaces = spaces[GRAY], rules.link_length - spaces[GRAY]
    bot.takes = np.minimum(spaces[:GRAY], bot.colored_spaces)


def fill_tables(rules: Rules, bot: PlannerWeights) -> None:
    _note_shortcuts(rules, bot)
    _price_links(rules, bot)
    _price_ways(rules, bot)
    _note_colors(rules, bot)
    spares = min(bot.tunnel_spares, rules.tunnel_cards) * rules.route_tunnel
    bot.cards_wanted[:] = rules.route_length - rules.route_ferry + spares
    is_alone = (np.diff(rules.link_start)[rules.route_link] == 1) | (not rules.doubles_open)
    bot.urgency = rules.route_length + _LONE_TRACK * is_alone
    bot.typical_price = max(1.0, float(_plain_price(rules, bot, TYPICAL_LINK)))
    bot.turns_per_card = 2 / (bot.pace * rules.cards_drawn)
    bot.turns_per_part = bot.rival_pace / (QUARTERS * TRAINS_PER_CLAIM * rules.cards_drawn)
