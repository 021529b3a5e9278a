"""The planner's weights, and its memory."""

from balance.engine import Array, Bot, Mind, Record, Rows, field, ints, weight
from balance.games.oregon.bots.maps import map_with_margins, value_map
from balance.games.oregon.records import BUILDINGS, MAX_CELLS, MAX_PLAYERS, ORES, PIECES

MOST_OPTIONS = 128  # two ways to pay for each placement on the shortlist


class PlannerWeights(Bot):
    """The planner's weights.

    Prices are in points, under the published scoring. They grow with the points in play.
    """

    rivalry: float = weight(1.02, "Weight of the others' mean gain against its own", low=0, high=5)
    envy: float = weight(0.32, "Further weight of the strongest rival's gain", low=0, high=2)
    denial: float = weight(
        1.92, "Further part of a cell's pay, which a farmer denies the others", low=0, high=4
    )
    mine_appeal: float = weight(1.12, "Factor on the mean value of coal and gold", low=0, high=4)
    group_appeal: float = weight(1.03, "Factor on the points of a group", low=0, high=4)
    pair_appeal: float = weight(0.47, "Part of a group's points for a step to one", low=0, high=2)
    joker_price: float = weight(8.6, "Worth of an active joker", low=0, high=20)
    extra_price: float = weight(8.59, "Worth of regaining the extra turn", low=0, high=20)
    extra_least: float = weight(5.3, "Least gain for which it takes an extra turn", low=0, high=15)
    building_bonus: float = weight(-0.73, "Added to the worth of any building", low=-8, high=8)
    late_building: float = weight(0.6, "Added to a building as the end nears", low=-8, high=8)
    turnover: float = weight(
        2.7, "Haste to play a building card below par, and patience with one above", low=0, high=8
    )
    scarcity: float = weight(
        0.33, "Power of its share of the sites by which a card's worth falls", low=0, high=1
    )
    marker_card: float = weight(
        0.7, "Part of a marker's price that a store's or station's card is worth", low=0, high=2
    )

    # Hopes of buildings to come
    promise: float = weight(
        0.75, "Part of what buildings on the sites around a farmer might pay", low=0, high=3
    )
    sharing: float = weight(
        1.3, "Part of a site's promise added by each own farmer around it", low=0, high=3
    )
    crowding: float = weight(0.69, "The same for each rival farmer", low=0, high=3)
    open_ground: float = weight(0.48, "Worth of each free cell around a farmer", low=0, high=2)
    foresight: float = weight(
        0.32, "Part of what its building card would gain next to a new farmer", low=0, high=2
    )
    foresight_par: float = weight(3.43, "Gain below which that counts for nothing", low=-6, high=10)
    church_hope: float = weight(6.56, "Pay of a church yet to come, at a cap of 8", low=0, high=16)
    store_hope: float = weight(9.01, "Added to the pay of a store yet to come", low=0, high=20)
    huddle: float = weight(-1.35, "Worth of each own farmer around a new one", low=-4, high=4)
    company: float = weight(
        2.09, "Worth of each rival farmer around a new one, shared among the rivals", low=-1, high=4
    )

    # The end of the game
    horizon: float = weight(
        12.3, "Turns from the end at which plans start to lose their worth", low=1, high=25
    )
    marker_horizon: float = weight(3.24, "The same for markers and pairs", low=1, high=14)
    card_horizon: float = weight(2.77, "The same for the cards that it keeps", low=1, high=14)
    hurry: float = weight(
        0.06, "Worth of using up a farmer, for each point of its lead", low=0, high=0.5
    )
    reluctance: float = weight(
        5.92, "Price of placing its last farmer while behind", low=0, high=30
    )

    # Drawing a second building card in place of a third landscape card
    second_card: float = weight(
        1.0, "Part of its farmers placed after which it always does", low=0, high=1, tuned=False
    )
    draw_hope: float = weight(
        0.76, "Part of what a usual building would gain on its best site", low=0, high=2
    )
    draw_held: float = weight(0.35, "Less this part of what the card in hand would", low=0, high=2)
    draw_reach: float = weight(
        0.38, "Less this part of what a third landscape card could add", low=0, high=2
    )
    draw_price: float = weight(4.83, "Less this price", low=0, high=15)
    draw_early: float = weight(2.29, "Less this further price before the end nears", low=0, high=15)
    draw_stall: float = weight(
        0.28, "Plus this for each point that it lags, when down to two farmers", low=0, high=1
    )

    # The start tile
    start_choice: float = weight(
        0.29, "Part of every cell by its start tile that its hand reaches", low=0, high=1
    )
    start_shelter: float = weight(1.11, "Price of each free cell by that tile", low=0, high=4)
    start_apart: float = weight(2.69, "Further price if another tile pays there", low=0, high=6)

    # Looking one placement further
    breadth: int = weight(
        6, "Most placements that it looks beyond; 0 for none", low=0, high=50, tuned=False
    )
    slack: float = weight(
        4.0, "Most that such a placement may lag the best", low=0, high=20, tuned=False
    )
    double_turn: float = weight(1.08, "Part of what the extra turn could then gain", low=0, high=2)
    overlap: float = weight(1.26, "Of that gain, what `extra_price` has counted", low=0, high=12)
    kept_card: float = weight(
        0.29, "Part of what the building card that it keeps would gain next turn", low=0, high=2
    )
    kept_reach: float = weight(
        0.2, "Further part, if a landscape card that it keeps reaches the site", low=0, high=2
    )
    card_par: float = weight(0.24, "Gain that it expects of any building card", low=-5, high=15)
    kept_line: float = weight(
        0.3, "Part of the best cell in line with a landscape card that it keeps", low=0, high=2
    )
    exposure: float = weight(
        0.16, "Part of the best cell by a new building that it loses to others", low=0, high=1
    )
    cell_par: float = weight(6.34, "Worth of a cell that anyone would find anyway", low=0, high=20)
    elbow_room: float = weight(0.89, "Worth of each free side of a growing group", low=0, high=3)

    # Worked out from the weights before play
    point: float  # values are whole numbers, and this is the value of one point
    pay: Array = ints(BUILDINGS)  # what a building pays to one farmer; nothing for a church
    eagerness: Array = ints(BUILDINGS)  # added to the worth of playing the card
    usual_pay: Array = field("f8", BUILDINGS)  # in points, and for a church too
    mean_pay: float  # the mean of `usual_pay` over the building cards
    hope: Array = field("f8", BUILDINGS)  # a site's hope, for each such building in the stack
    tile_mean: Array = field("f8", ORES)  # in points
    lots: Array = ints(MAX_CELLS)  # arbitrary numbers, for breaking ties


class Option(Record):
    """A placement, and one way to pay for it."""

    piece: int
    cell: int
    cards: int  # in the form of `rules.pair`
    joker: bool
    value: int  # without the placement that could follow it
    later: int  # what the following placement adds


class PlannerMind(Mind):
    # The placement that the planner has in mind
    planned_for: int  # the placement's number, from 1; any other plan is stale
    with_joker: bool
    play: int  # the move that plays its cards
    cell: int
    listed: int  # how many options the planner chose from
    chosen: int

    # The position as the planner sees it
    future: float  # how much plans still count, from 1 down to 0
    marker_future: float
    card_future: float
    lead: float  # in points, over the strongest rival
    regard: Array = field("f8", MAX_PLAYERS)  # worth of each seat's points; negative for rivals
    pay: Array = ints(BUILDINGS)
    joker_price: int
    extra_price: int  # the worth of regaining the marker for a later turn
    least_gain: int  # the least gain for which the planner takes an extra turn
    store_gain: int  # if this placement makes a store pay the seat
    station_gain: int
    group_gain: int
    link_gain: int  # for each farmer joined, short of a group
    extra_allowed: bool  # whether an extra turn may follow this placement, given the marker
    pieces: int  # the pieces considered: a farmer, and the buildings held or played
    piece: Array = ints(PIECES)

    # Scratch space. The first index counts the pieces above.
    best: Array = ints(PIECES)  # each piece's best entry that is not yet tried
    options: Rows[Option] = field(Option, MOST_OPTIONS)
    hope: Array = map_with_margins()  # each cell's worth as a site, to a new farmer next to it
    next_door: Array = map_with_margins()  # like `hope`, with the building cards in hand
    # What one more own farmer around adds to a building's worth
    one_more: Array = value_map(PIECES)
    worth: Array = value_map(PIECES)  # not counting cards, its own markers or groups
    value: Array = value_map()  # the value of the placement by itself
    entries: Array = ints(PIECES, MAX_CELLS)
