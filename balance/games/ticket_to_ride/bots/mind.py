"""The planner's weights and memory."""

from balance.engine import Array, Bot, Mind, Record, Rows, field, ints, weight
from balance.engine.bits import bit_set
from balance.games.ticket_to_ride.records import (
    CARD_KINDS,
    COLORS,
    MAX_CITIES,
    MAX_OFFER,
    MAX_PLAYERS,
    MAX_ROUTES,
    MAX_STATIONS,
    MAX_TICKETS,
    Branches,
    Loans,
)

TYPICAL_LINK = 3  # a typical link's length, in spaces
TRAINS_PER_CLAIM = 4  # the trains in a claim by a player who heads for the end
QUARTERS, USABLE_QUARTERS = 4, 3  # three quarters of a hand will end up on the board


class PlannerWeights(Bot):
    """The planner's weights. Prices are in points."""

    # Ways
    train_price: float = weight(2.18, "What a train could earn elsewhere", low=0, high=6)
    claim_price: float = weight(3.85, "Price of the turn that a claim takes", low=0, high=10)
    route_appeal: float = weight(
        1.0, "Part of a route's points set against its price", low=0, high=2
    )
    full_hand: float = weight(2.0, "Cards at which its hand sways its ways fully", low=0, high=30)
    card_price: float = weight(
        0.922, "Surcharge for each card that a full hand lacks", low=0, high=6
    )
    card_discount: float = weight(0.423, "Discount for each card that it holds", low=0, high=3)
    gray_discount: float = weight(0.273, "Discount for each gray space", low=0, high=3)
    hub_appeal: float = weight(
        1.1, "Discount for a link whose cities are on twice the usual tickets", low=0, high=4
    )
    guesswork: float = weight(
        1.4, "Factor on a search's estimates; 1 searches longest", low=1, high=2, tuned=False
    )
    detour: float = weight(
        7.0, "Surcharge on a step at which it searches for a way", low=0, high=20, tuned=False
    )

    # Tickets
    ticket_appeal: float = weight(2.31, "Factor on the points of a new ticket", low=0, high=4)
    redraw_gain: float = weight(-0.022, "Expected gain at which it draws tickets", low=-10, high=60)
    bad_draws: int = weight(
        2, "Draws at a loss after which it draws no more", low=1, high=20, tuned=False
    )
    doubt: float = weight(
        2.0, "Points that its estimate of several tickets may miss", low=0, high=100, tuned=False
    )
    spare_trains: float = weight(4.0, "Trains kept back for detours", low=0, high=20)
    caution: float = weight(1.26, "Turns in hand that make a plan feel safe", low=0.5, high=20)
    link_risk: float = weight(
        0.045, "Chance that each planned link spoils a ticket", low=0, high=0.2, tuned=False
    )

    # Time and cards
    pace: float = weight(1.3, "Useful cards that it expects from a turn", low=0.5, high=2)
    rival_pace: float = weight(
        1.28, "Factor on the turns that rivals seem to need", low=0.5, high=2
    )
    patience: float = weight(
        1.16, "Cards it may still lack when spending locomotives", low=0, high=20
    )
    cash_in: float = weight(0.372, "Spare turns under which it claims what it can", low=0, high=15)
    haste: float = weight(0.945, "Turns per lacking card that call for locomotives", low=0, high=5)

    # Routes outside the plan
    turn_price: float = weight(7.26, "Price of a turn, for routes outside the plan", low=0, high=15)
    filler_train_price: float = weight(2.41, "Price of a train, for such routes", low=0, high=4)
    line_worth: float = weight(
        0.0214, "Part of the path's bonus for a longer line, a space", low=0, high=0.3
    )
    race_turns: float = weight(
        2.65, "Turns left from which it counts rivals' lines", low=0, high=20
    )
    race_appeal: float = weight(1.23, "Factor on the path's bonus, in a close race", low=0, high=4)
    race_spaces: float = weight(2.4, "Spaces within which that race is close", low=1, high=30)
    line_growth: float = weight(
        0.293, "Part of a rival's building that extends a line", low=0, high=1
    )
    blocking: float = weight(
        0.0, "Worth of cutting a gap in another's network", low=0, high=30, tuned=False
    )

    # Tunnels, ferries and stations
    tunnel_price: float = weight(4.0, "Price of each card that a tunnel may add", low=0, high=12)
    tunnel_spares: int = weight(1, "Cards that it keeps spare for a tunnel", low=0, high=3)
    tunnel_nerve: float = weight(0.6, "Chance of paying at which it tries one", low=0, high=1)
    ferry_price: float = weight(3.5, "Price of each locomotive for a ferry", low=0, high=10)
    station_price: float = weight(14.0, "Price of a station, beyond its points", low=0, high=40)

    # Tables for the empty board, worked out from the weights before play
    link_price: Array = field("u2", MAX_ROUTES)
    between: Array = field("i2", MAX_CITIES, MAX_CITIES)
    # [colour, link]: the link's length if it has a track of that colour, and otherwise 0
    takes: Array = field("i2", COLORS, MAX_ROUTES)
    gray_spaces: Array = field("i2", MAX_ROUTES)  # by link: its length if it is gray
    colored_spaces: Array = field("i2", MAX_ROUTES)  # by link: its length if it is not
    urgency: Array = field("i2", MAX_ROUTES)  # by route, in spaces: the highest is claimed first
    # The shortcuts in use: `guesswork` in sixteenths, `detour` as a price, and `doubt`
    guess_factor: int
    step_limit: int
    estimate_margin: float
    typical_price: float  # the price of a link of a typical length, in points
    turns_per_card: float  # the turns that it expects to spend on each useful card
    turns_per_part: float  # the unit in which `turns_left` counts
    # By route, in one colour: without a ferry's locomotives, and with the spares for a tunnel
    cards_wanted: Array = field("i1", MAX_ROUTES)


class Plan(Record):
    """Links still to claim, and the network that they would give."""

    network: Array = field("u1", MAX_CITIES)  # as in State, with the planned links too
    # The price from the network to each city, if no link were closed
    near: Array = field("i2", MAX_CITIES)
    links: Array = field("u1", MAX_CITIES)  # never a loop, so fewer than the cities
    count: int
    # Rivals' links that the planner means to reach by a station
    loans: Array = field("u1", MAX_STATIONS)
    loan_count: int
    trains: int
    cost: int


class Outlook(Record):
    """The totals of a plan with some of the tickets on offer."""

    is_searched: bool  # otherwise these are estimates, and no draft goes with them
    draft: int  # the index of its draft, or of the last one that was searched on the way to it
    cost: float
    steps: float
    trains: float
    points: int  # the points of the tickets that it connects
    forfeit: int  # the points of those that it cannot connect


class Addition(Record):
    """What one ticket on offer adds to the plan."""

    distance: int  # the estimate of its price before its way was found
    cost: int
    steps: float
    trains: int


class PlannerMind(Mind):
    plan: Plan
    salt: int  # seeds this game's random tie-breaks; 0 until it is drawn
    list_price: Array = field("u2", MAX_ROUTES)
    price: Array = ints(MAX_ROUTES)  # as of the last planning
    lacking_for: Array = field("i2", MAX_ROUTES)  # by link: the cards that it lacked then
    color_rank: Array = ints(COLORS)  # breaks ties between colours and tracks
    banned_routes: Array = bit_set(MAX_ROUTES)
    builds_seen: int
    tickets_seen: int
    # A checksum of the tickets that the planner meant to hold after its last choice, or 0
    tickets_meant: int
    hurried: bool  # the planner has already cut the plan down for lack of time
    draws_lost: int  # ticket draws in which even the best choice cost points
    weighed_at: int  # 1 + the planner's claims when it last decided against drawing tickets

    # Stations
    stations_seen: int  # how many of its own stations the planner has reviewed
    borrowed: Array = field("u1", MAX_STATIONS)  # the links that those stations are meant to lend
    borrowed_count: int
    stations_left: int  # the stations that it may still build, as of the last planning
    lendable: Array = field("u1", MAX_ROUTES)  # by link: it is closed, but a station could lend it
    loans: Loans

    # The sharing out of the hand, which lasts until something disturbs it
    is_shared: bool  # `needs`, `track` and `color` fit the plan and the board
    has_choices: bool  # some planned link is gray or has several tracks
    surplus: int  # the spare cards of all colours when the hand was shared out
    turns_left: float  # the turns after this one, by the planner's estimate
    spare: Array = ints(CARD_KINDS)  # cards beyond the plan's needs; negative where it lacks some
    lacking: int  # cards of any colour, after using the locomotives
    needs: Array = ints(CARD_KINDS)  # the cards that are set aside, whether it has them or not
    track: Array = field("u1", MAX_CITIES)  # for each planned link, the route that it means to take
    color: Array = field("u1", MAX_CITIES)  # for each planned link, the colour to pay with

    # Scratch space for ways and tickets
    gain: Array = field("f4", MAX_TICKETS)
    keep_worth: Array = field("f4", 1 << MAX_OFFER)  # by subset of the offer
    # The trains that the plan would need with each subset
    keep_trains: Array = field("i2", 1 << MAX_OFFER)
    outlooks: Rows[Outlook] = field(Outlook, MAX_OFFER + 1)  # by the subset's size
    added: Rows[Addition] = field(Addition, MAX_OFFER)  # by ticket on offer
    drafts: Rows[Plan] = field(Plan, MAX_OFFER + 1)
    way: Array = field("u1", 2 * MAX_CITIES)  # the links of two walks
    reached: Array = ints(MAX_CITIES)  # price * MAX_ROUTES + the last link of the best way so far
    queue: Array = ints(MAX_CITIES)  # estimate * MAX_CITIES + the city, while it waits its turn

    # Scratch space for cards and for routes outside the plan
    grays: Array = field("u1", MAX_CITIES)
    wish: Array = ints(1 + CARD_KINDS)  # the worth of NOTHING, and then of each card
    unfinished: Array = field("u1", MAX_TICKETS)

    # Longest lines, which hold until their seat claims again
    lines: Array = ints(MAX_PLAYERS)  # each seat's longest line, in spaces
    # The routes that the seat had when its line was measured
    routes_in_line: Array = ints(MAX_PLAYERS)
    branches: Branches  # the branches of the planner's own network
    rivals_branches: Branches  # scratch space
    line_guess: Array = field("f8", MAX_PLAYERS)  # scratch space
    rival_line: float  # the longest line that the planner expects of any rival
