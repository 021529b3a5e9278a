"""What the planner works out from the rules and its weights before play."""

import numpy as np

from balance.engine import Array
from balance.games.oregon.bots.maps import MOST_VALUE, WHOLE
from balance.games.oregon.bots.mind import PlannerWeights
from balance.games.oregon.bots.prices import MOST_LEAD
from balance.games.oregon.bots.start import MOST_START_WORTH
from balance.games.oregon.pieces import piece_bit
from balance.games.oregon.records import (
    BUILDINGS,
    CHURCH,
    COAL,
    GOLD,
    MAX_CELLS,
    NEIGHBORS,
    STATION,
    STORE,
    Rules,
)

_USUAL_FARMERS_BY_CHURCH = 4
_USUAL_FARMERS = 3  # the farmers for whom a building on the commonest ground pays its builder
_PUBLISHED_POINTS = 28  # the points of one of each building, with a full church, and of a group
_IN_POINTS = (
    *("joker_price", "extra_price", "extra_least", "building_bonus", "late_building"),
    *("open_ground", "foresight_par", "store_hope", "huddle", "company", "reluctance"),
    *("draw_price", "draw_early", "slack", "overlap", "card_par", "cell_par", "elbow_room"),
)
_LOTS = np.random.RandomState(0).permutation(1 << 15)[:MAX_CELLS]


def prepare(rules: Rules, bot: PlannerWeights) -> None:
    bot.tile_mean[:] = (rules.ore_tiles * rules.ore_values).sum(axis=1) / rules.ore_total
    _adjust_prices(rules, bot)
    pay = np.array(rules.points, float)
    pay[COAL : GOLD + 1] = bot.mine_appeal * bot.tile_mean
    bot.usual_pay[:] = pay
    bot.usual_pay[CHURCH] = min(_USUAL_FARMERS_BY_CHURCH, rules.church_cap)
    bot.mean_pay = _mean_over_cards(rules, bot.usual_pay)
    sites = np.array([np.count_nonzero(rules.suits & piece_bit(kind)) for kind in range(BUILDINGS)])
    hoped = pay.copy()
    hoped[CHURCH] = bot.church_hope * rules.church_cap / NEIGHBORS
    eagerness = _eagerness(rules, bot, hoped, sites)
    hoped[STORE] += bot.store_hope
    # A building is as likely on each of its sites, so scarce ground promises more.
    hope = bot.promise * hoped / np.maximum(1, np.maximum(sites, rules.stack))
    point = MOST_VALUE / _most_points(rules, bot, pay, eagerness, hope)
    bot.point = int(point) or point  # a whole number makes equal gains tie exactly
    bot.pay[:], bot.eagerness[:] = np.rint(bot.point * pay), np.rint(bot.point * eagerness)
    bot.hope[:], bot.lots[:] = bot.point * hope, _LOTS


def _adjust_prices(rules: Rules, bot: PlannerWeights) -> None:
    """Raise the planner's prices where more points are in play than in the published game.

    With fewer points the prices stay, since lower ones lost more games.
    """
    points = sum(rules.points) + sum(bot.tile_mean) + rules.church_cap + rules.group_points
    level = max(points / _PUBLISHED_POINTS, 1.0)
    for name in _IN_POINTS:
        setattr(bot, name, getattr(bot, name) * level)


def _mean_over_cards(rules: Rules, values: Array) -> float:
    return float(values @ rules.building_cards) / max(1, sum(rules.building_cards))


def _eagerness(rules: Rules, bot: PlannerWeights, pay: Array, sites: Array) -> Array:
    """Return the bonus for playing each building card now.

    A poor card blocks the hand, and a good one is worth the wait for a better site.
    """
    worth = pay * _USUAL_FARMERS * (sites / max(1, sites.max())) ** bot.scarcity
    worth[STORE] += bot.marker_card * bot.joker_price
    worth[STATION] += bot.marker_card * bot.extra_price
    par = _mean_over_cards(rules, worth)
    return bot.building_bonus + bot.turnover * par * (par - worth) / np.maximum(1, par + worth)


def _most_points(
    rules: Rules, bot: PlannerWeights, pay: Array, eagerness: Array, hope: Array
) -> float:
    """Return a bound on any value in a map, in any position."""
    richest = max(pay.max(), rules.church_cap)
    markers = bot.joker_price + bot.extra_price
    site = max(1, bot.rivalry + bot.envy) * (NEIGHBORS * richest + markers)
    site += abs(eagerness).max() + abs(bot.late_building)
    promise = (hope @ rules.stack) * (1 + NEIGHBORS * max(bot.sharing, bot.crowding))
    around = richest * (1 + bot.denial) + promise + bot.open_ground + abs(bot.huddle)
    farmer = NEIGHBORS * (around + abs(bot.company)) + bot.foresight * site
    farmer += max(bot.group_appeal, bot.pair_appeal) * rules.group_points + richest
    farmer += bot.reluctance + bot.hurry * MOST_LEAD
    start = MOST_START_WORTH * (1 + NEIGHBORS * bot.start_choice)
    start += NEIGHBORS * (bot.start_shelter + bot.start_apart)
    return float(max(max(site, farmer) + 2 * markers, start, WHOLE * promise))
