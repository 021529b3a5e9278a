"""How the planner sizes up a position: the time left, its rivals, and what things are worth."""

from balance.engine import NOBODY, NOTHING, fast_kernel, may, may_take
from balance.engine.bits import Word, lowest_bit
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.records import (
    BUILDING,
    BUILDINGS,
    COAL,
    EXTRA_TURN,
    GOLD,
    JOKER,
    MAX_PLAYERS,
    OFFERED_EXTRA,
    ORES,
    PLACING,
    Rules,
    State,
)

MOST_LEAD = 20.0  # points; a greater one makes no difference
_OWN_LAG = 0.75  # the share of the planner's turns in which it places a farmer
_JOKER_IN_LAST_TURN = 0.25  # the part of its price that the joker keeps for an extra turn


@fast_kernel
def is_extra(state: State) -> bool:
    """Return whether the placement being planned is the turn's second."""
    return state.in_extra_turn | (state.stage == OFFERED_EXTRA)


@fast_kernel
def _look_at_clock(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Estimate the turns left, and from them how much the future still counts.

    The last round is played out, so a rival who sits earlier leaves it one turn more.
    """
    seat, most = state.seat, 0
    for other in range(MAX_PLAYERS):
        most = max(most, state.settled[other] + (other > seat))
    left = rules.farmers - max(most, state.settled[seat] + _OWN_LAG)
    turns = max(0.0, left) * (state.ender == NOBODY)
    mind.future = min(1.0, turns / bot.horizon)
    mind.marker_future = min(1.0, turns / bot.marker_horizon)
    mind.card_future = min(1.0, turns / bot.card_horizon)


@fast_kernel
def _look_at_rivals(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    seat, likely, top, leaders = state.seat, mind.regard, 0.0, 0
    for other in range(MAX_PLAYERS):
        coal, gold = state.tiles_held[other, 0], state.tiles_held[other, 1]
        score = state.score[other] + bot.tile_mean[0] * coal + bot.tile_mean[1] * gold
        likely[other] = score if (other != seat) & (other < rules.players) else -1.0
        top = max(top, likely[other])
    for other in range(MAX_PLAYERS):
        leaders += likely[other] == top
    shared, envy = bot.rivalry / (rules.players - 1), bot.envy / leaders
    for other in range(MAX_PLAYERS):
        mind.regard[other] = -shared - envy * (likely[other] == top)
    mind.regard[seat] = 1.0
    mind.lead = state.score[seat] + state.points[seat, COAL] + state.points[seat, GOLD] - top


@fast_kernel
def _price_markers(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    has_extra, may_double = state.has_extra[state.seat] != 0, may(bot, EXTRA_TURN)
    mind.extra_allowed = may_double & (not is_extra(state))
    joker_use = max(mind.marker_future, _JOKER_IN_LAST_TURN * (has_extra & mind.extra_allowed))
    mind.joker_price = int(bot.point * bot.joker_price * joker_use) * may(bot, JOKER)
    mind.store_gain = mind.joker_price * (state.has_joker[state.seat] == 0)
    mind.least_gain = int(bot.point * bot.extra_least * mind.marker_future)
    price = bot.point * bot.extra_price * may_double
    mind.extra_price = int(price * mind.marker_future) * (not rules.flip_after)
    mind.station_gain = mind.extra_price if is_extra(state) else int(price) * (not has_extra)


@fast_kernel
def _list_pieces(state: State, bot: PlannerWeights, mind: PlannerMind) -> None:
    held = 0
    for building in range(BUILDINGS):
        is_held = (state.building_hand[state.seat, building] > 0) & (state.stack[building] > 0)
        held |= is_held << building
    held *= may(bot, BUILDING)
    for building in range(BUILDINGS if bot.component_bans else 0):
        if not may_take(bot, BUILDING, building):
            held &= ~(1 << building)
    if state.stage == PLACING and state.played_building != NOTHING:
        held |= 1 << state.played_building
    mind.piece[0], pieces = NOTHING, 1
    while held:
        mind.piece[pieces] = lowest_bit(Word(held))
        held &= held - 1
        pieces += 1
    mind.pieces = pieces


@fast_kernel
def size_up(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    _look_at_clock(state, rules, bot, mind)
    _look_at_rivals(state, rules, bot, mind)
    _price_markers(state, rules, bot, mind)
    _list_pieces(state, bot, mind)
    for building in range(BUILDINGS):
        mind.pay[building] = bot.pay[building]
    for ore in range(ORES):
        mind.pay[COAL + ore] *= state.mined[ore] < rules.ore_total[ore]
    group = bot.point * rules.group_points
    can_finish = rules.farmers - state.settled[state.seat] > 1
    mind.group_gain = int(bot.group_appeal * group)
    link = bot.pair_appeal * mind.marker_future * group / max(1, rules.group_size - 2)
    mind.link_gain = int(link) * can_finish


@fast_kernel
def haste(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, gain: int) -> int:
    """Return the worth of bringing the end nearer by placing a farmer that earns `gain`.

    The planner hurries when ahead, and avoids placing its last farmer if it would still be behind.
    """
    is_last = state.settled[state.seat] + 1 == rules.farmers
    worth = bot.hurry * max(-MOST_LEAD, min(MOST_LEAD, mind.lead))
    worth -= bot.reluctance * (is_last & (bot.point * mind.lead + gain < 0))
    return int(bot.point * worth) * (state.ender == NOBODY)
