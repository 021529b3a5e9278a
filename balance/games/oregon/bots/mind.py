"""The planner's weights, the tables made from them, and its memory."""

import numpy as np

from balance.engine import Array, Bot, Mind, field, ints, weight
from balance.engine.bits import bit_set
from balance.games.oregon.records import (
    BUILDINGS,
    CHURCH,
    COAL,
    GOLD,
    MAX_CELLS,
    MAX_PLAYERS,
    NEIGHBORS,
    OFF_BOARD,
    ORES,
    STORE,
    SYMBOLS,
    Rules,
)

POINT = 1200  # values are whole numbers of these parts, so that equal moves tie exactly
PIECES = 1 + BUILDINGS  # the farmer comes first
_USUAL_CONGREGATION = 4


class PlannerWeights(Bot):
    """Prices are in points."""

    rivalry: float = weight(1.35, "Weight of the others' mean gain against its own", low=0, high=5)
    envy: float = weight(0.25, "Further weight of the strongest rival's gain", low=0, high=2)
    mine_appeal: float = weight(1.25, "Factor on the mean value of coal and gold", low=0, high=4)
    group_appeal: float = weight(1.04, "Factor on the points of a group", low=0, high=4)
    pair_appeal: float = weight(0.85, "Part of a group's points for a step to one", low=0, high=2)
    joker_price: float = weight(5.4, "Worth of an active joker", low=0, high=15)
    extra_price: float = weight(6.5, "Worth of regaining the extra turn", low=0, high=15)
    extra_least: float = weight(2.9, "Least gain for which it takes an extra turn", low=0, high=15)
    building_bonus: float = weight(-2.05, "Added to the worth of any building", low=-8, high=8)
    turnover: float = weight(
        1.55, "Haste to use a building card, for each point that it pays below par", low=0, high=4
    )
    promise: float = weight(
        0.57, "Part of what buildings on the sites around a farmer might pay", low=0, high=3
    )
    foresight: float = weight(
        0.68, "Part of what the building on its own card would pay a farmer", low=0, high=2
    )
    crowding: float = weight(
        0.211, "Part of those hopes lost to each farmer around", low=0, high=0.5
    )
    huddle: float = weight(-0.7, "Worth of each own farmer around a new one", low=-2, high=4)
    company: float = weight(
        1.2, "Worth of each rival farmer around a new one, shared among the rivals", low=-1, high=4
    )
    hurry: float = weight(
        0.035, "Worth of using up a farmer, for each point of its lead", low=0, high=0.5
    )
    reluctance: float = weight(
        13.5, "Price of placing its last farmer while behind", low=0, high=30
    )
    horizon: float = weight(
        8.3, "Farmers from the end at which plans start to lose their worth", low=1, high=14
    )
    second_card: float = weight(
        1.0, "Part of its farmers placed before it holds two building cards", low=0, high=1
    )
    late_building: float = weight(1.2, "Added to a building as the end nears", low=-8, high=8)
    church_hope: float = weight(5.7, "Farmers that it expects around a church", low=0, high=8)
    store_hope: float = weight(3.5, "Added to the pay of a store yet to come", low=0, high=10)

    # Looking one placement further
    breadth: int = weight(
        6, "Most placements that it looks beyond; 0 for none", low=0, high=50, tuned=False
    )
    slack: float = weight(
        3.0, "Most that such a placement may lag the best", low=0, high=20, tuned=False
    )
    double_turn: float = weight(0.9, "Part of what the extra turn could then gain", low=0, high=2)
    overlap: float = weight(1.8, "Of that gain, what `extra_price` has counted", low=0, high=8)
    kept_card: float = weight(
        0.6, "Part of what the building card that it keeps would gain next turn", low=0, high=2
    )
    kept_reach: float = weight(
        0.4, "Further part, if a landscape card that it keeps reaches the site", low=0, high=2
    )
    card_par: float = weight(2.2, "Gain that it expects of any building card", low=-5, high=15)
    exposure: float = weight(
        0.3, "Part of the best cell by a new building that it loses to others", low=0, high=1
    )
    cell_par: float = weight(6.0, "Pay of a cell that they would find anyway", low=0, high=15)
    elbow_room: float = weight(0.5, "Worth of each free side of a growing group", low=0, high=2)

    # Worked out from the weights before play, in parts of a POINT
    pay: Array = ints(BUILDINGS)  # to one farmer; for a church, its usual pay
    eagerness: Array = ints(BUILDINGS)  # to play the card
    tile_mean: Array = ints(ORES)
    outlook: Array = ints(BUILDINGS + 1, MAX_CELLS)  # for a farmer, by card held; last, by none
    near_site: Array = bit_set(BUILDINGS, MAX_CELLS)


class PlannerMind(Mind):
    # The placement that it has in mind
    planned_for: int  # the placement's number, from 1; any other plan is stale
    with_joker: bool
    play: int  # the move that plays its cards
    cell: int

    # The position as it sees it, in parts of a POINT
    future: float  # how much plans still count, from 1 down to 0
    joker_gain: int  # for coming by a store
    extra_gain: int  # for coming by a station
    regain: int  # for coming by a station in the extra turn, beyond `extra_gain`
    joker_price: int  # for playing it
    extra_allowed: bool  # after this placement, given the marker
    options: int  # the pieces that it could place: a bit for the farmer, then one for each building
    held: int  # a bit for each building whose card it could play
    lead: int  # over the strongest rival
    regard: Array = ints(MAX_PLAYERS)  # for a point of each seat's: negative for rivals

    # Scratch space
    gain: Array = ints(MAX_CELLS + 1)  # of a farmer on the cell
    choices: Array = bit_set(MAX_CELLS)
    valued: Array = bit_set(MAX_CELLS)  # the cells that have a `worth`
    worth: Array = ints(MAX_CELLS)  # of a farmer by itself, the joker's price aside
    site_worth: Array = ints(BUILDINGS, SYMBOLS)  # of the best site that each symbol reaches
    site: Array = ints(BUILDINGS, SYMBOLS)  # and its cell
    entries: Array = field("i8", PIECES * MAX_CELLS)


def prepare(rules: Rules, bot: PlannerWeights) -> None:
    means = (rules.ore_tiles * rules.ore_values).sum(axis=1) / rules.ore_total
    pay = np.array(rules.points, float)
    pay[CHURCH] = min(_USUAL_CONGREGATION, rules.church_cap)
    pay[COAL : GOLD + 1] = bot.mine_appeal * means
    bot.pay[:], bot.tile_mean[:] = np.rint(POINT * pay), np.rint(POINT * means)
    par = pay @ rules.building_cards / max(1, sum(rules.building_cards))
    bot.eagerness[:] = np.rint(POINT * (bot.building_bonus + bot.turnover * (par - pay)))
    pay[CHURCH] = min(bot.church_hope, rules.church_cap)
    pay[STORE] += bot.store_hope

    cells = rules.cells
    is_site = np.zeros((BUILDINGS, OFF_BOARD + 1), bool)
    site_bytes = np.asarray(rules.sites, "<u8").view("u1")
    is_site[:, :cells] = np.unpackbits(site_bytes, axis=1, count=cells, bitorder="little")
    sites_near = is_site[:, rules.neighbors[:cells]].sum(axis=2)  # (building, cell)
    # A building is as likely on each of its sites, so scarce ground promises more.
    chance = np.minimum(1, rules.stack / np.maximum(1, is_site.sum(axis=1)))
    promise = bot.promise * (pay * chance) @ sites_near
    room = np.sqrt(sites_near / NEIGHBORS)  # further sites help less and less
    by_card = np.vstack([bot.foresight * pay[:, np.newaxis] * room, np.zeros(cells)])
    bot.outlook[:, :cells] = np.rint(POINT * (promise + by_card))
    for building, sites in enumerate(is_site[:, :MAX_CELLS]):
        bot.near_site[building] = np.bitwise_or.reduce(np.asarray(rules.around)[sites])
