"""Ticket to Ride's limits, vocabulary and records."""

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Components,
    Record,
    bookkeeping,
    column,
    field,
    hidden,
    ints,
    per_seat,
    pile,
    seat_number,
    slots,
)
from balance.engine.bits import bit_set

MAX_PLAYERS = 5
MAX_CITIES = 128
MAX_ROUTES = 256
MAX_TICKETS = 128
MAX_LENGTH = 12
MAX_TICKET_POINTS = 1000
MAX_DISPLAY = 8
MAX_OFFER = 6  # tickets dealt or drawn at once
MAX_STATIONS = 5  # the most stations of each player
MAX_TURNED = 6  # cards turned for a tunnel

COLORS = 8
LOCOMOTIVE = COLORS  # the locomotive's number as a card
GRAY = COLORS  # gray's number as a route's colour
CARD_KINDS = COLORS + 1
_PAYMENT_BITS = 4  # a move's detail is its route or city, and the kind of card that pays
PAYMENTS = 1 << _PAYMENT_BITS

MOVE_KINDS = (
    *("take-face-up", "draw-blind", "draw-tickets", "keep-tickets", "claim", "pass"),
    *("pay-surcharge", "give-up-tunnel", "build-station"),
)
(
    TAKE_FACE_UP,
    DRAW_BLIND,
    DRAW_TICKETS,
    KEEP_TICKETS,
    CLAIM,
    PASS,
    PAY_SURCHARGE,
    GIVE_UP_TUNNEL,
    BUILD_STATION,
) = range(len(MOVE_KINDS))

ENDINGS = ("trains", "stalled")
OUT_OF_TRAINS, STALLED = range(len(ENDINGS))

OPENING, ACTION, SECOND_CARD, KEEPING, IN_TUNNEL = range(5)  # what the seat has to decide

# How a seat stands to a link
OPEN, OWNED, CLOSED = range(3)

NO_ROUTE = -1


class TrainCards(Components, names=(*(f"colour {n + 1}" for n in range(COLORS)), "locomotive")):
    """The kinds of train card. The map gives the colours their names."""


class Routes(Components, room=MAX_ROUTES):
    length: Array = column("Spaces", low=1, high=MAX_LENGTH)
    color: Array = column("One of the map's colours, or gray", kind=str, aliases="colour")
    tunnel: Array = column("Turned cards may add to its price", False, kind=bool)
    ferry: Array = column("Spaces that only a locomotive pays for", 0, low=0, high=MAX_LENGTH)


class Tickets(Components, room=MAX_TICKETS):
    points: Array = column("Won if it is completed, and else lost", low=0, high=MAX_TICKET_POINTS)


class Rules(BaseRules):
    """Ticket to Ride's packed rules.

    A route is one track. A link is a pair of cities, whose routes have consecutive numbers.
    """

    trains: int
    end_trains: int
    longest_path_bonus: int
    cards_per_color: int
    locomotives: int
    start_cards: int
    extra_cards: Array = ints(MAX_PLAYERS)
    cards_drawn: int
    display_size: int
    display_locomotives: int
    summary_locomotives: bool
    doubles_open: bool
    start_tickets: int
    long_tickets: int  # the long tickets dealt to each seat; 0 if there is no deck of them
    start_tickets_kept: int
    tickets_drawn: int
    tickets_kept: int
    tunnel_cards: int
    stations: int
    station_points: int
    length_points: Array = ints(MAX_LENGTH + 1)

    cities: int
    routes: int
    links: int
    tickets: int
    route_words: int  # words in use in a set of routes
    route_ends: Array = field("u1", MAX_ROUTES, 2)
    route_length: Array = field("u1", MAX_ROUTES)
    route_color: Array = field("u1", MAX_ROUTES)
    route_tunnel: Array = field("u1", MAX_ROUTES)
    route_ferry: Array = field("u1", MAX_ROUTES)  # the locomotives that it needs
    has_tunnels: bool
    has_ferries: bool
    route_link: Array = field("u1", MAX_ROUTES)
    link_start: Array = field("u2", MAX_ROUTES + 1)  # its first route; the next entry ends them
    link_ends: Array = field("u1", MAX_ROUTES, 2)
    link_length: Array = field("u1", MAX_ROUTES)  # the length of a link's shortest route
    exit_start: Array = field("u2", MAX_CITIES + 1)  # a city's first entry in the next two
    exit_link: Array = field("u1", 2 * MAX_ROUTES)
    exit_city: Array = field("u1", 2 * MAX_ROUTES)
    ticket_ends: Array = field("u1", MAX_TICKETS, 2)
    ticket_points: Array = ints(MAX_TICKETS)
    # Whether a ticket lies in the deck of long tickets
    ticket_long: Array = field("u1", MAX_TICKETS)
    # [kind of card, n]: the routes that n cards of that kind, or locomotives, can pay for
    payable: Array = bit_set(CARD_KINDS, MAX_LENGTH + 1, MAX_ROUTES)
    # [n]: the routes that need n locomotives or fewer, which leaves out the dearer ferries
    afloat: Array = bit_set(MAX_LENGTH + 1, MAX_ROUTES)


class Branches(Record):
    """Scratch space for folding up the dead ends of a network. All by city."""

    degree: Array = field("i1", MAX_CITIES)  # a city's routes that are not folded
    last_route: Array = field("u1", MAX_CITIES)  # xor of those routes: the route, if only one
    deepest: Array = field("i2", MAX_CITIES)  # the longest branch folded into it, in spaces
    second: Array = field("i2", MAX_CITIES)
    dead_ends: Array = field("i1", MAX_CITIES + 1)  # the queue of cities to fold
    order: Array = field("i1", MAX_CITIES)  # the cities folded so far
    folded: int


class Trail(Record):
    """Scratch space for the search for a longest path."""

    branches: Branches
    exit_start: Array = field("u2", MAX_CITIES + 1)  # as in Rules, over one seat's routes
    exit_route: Array = field("u1", 2 * MAX_ROUTES)
    used: Array = field("u1", MAX_ROUTES)
    taken: Array = field("u2", MAX_ROUTES)  # the exits along the path so far


class Loans(Record):
    """The best use of one seat's stations, and scratch space to find it."""

    lent: Array = ints(MAX_STATIONS)  # the rival's route that each one lends, or NO_ROUTE
    network: Array = field("u1", MAX_CITIES)  # as in State, with those routes too
    choices: Array = field("u1", MAX_STATIONS, MAX_CITIES)  # the routes that each could lend
    choice_count: Array = ints(MAX_STATIONS)
    trying: Array = ints(MAX_STATIONS)  # 1 + an index of its choices, or 0 for none
    tried_network: Array = field("u1", MAX_CITIES)  # the network with the routes in `trying`


class State(BaseState):
    stage: int
    cards_taken: int  # the cards taken in this turn
    took_face_up: bool  # whether a face-up card was taken in this turn
    passes: int  # the passes in a row
    last_turns: int  # the turns still to be played; 0 until the end is triggered
    ender: int = seat_number()  # who triggered the end
    builds: int = bookkeeping()  # routes and stations on the board
    resets: int = bookkeeping()  # how often the display was reset

    deck: Array = pile(TrainCards, seen_by="nobody")
    discards: Array = pile(TrainCards)
    deck_size: int
    discards_size: int
    # The display is full, with too few locomotives for a reset
    display_at_rest: bool = bookkeeping()
    display: Array = slots(TrainCards, MAX_DISPLAY, element="i1")
    hand: Array = pile(TrainCards, per_seat=True, seen_by="owner", seats=MAX_PLAYERS)
    hand_size: Array = per_seat(ints(MAX_PLAYERS))

    laid: Array = pile(TrainCards)  # the cards laid for a tunnel, until its surcharge is settled
    tunnel: int = bookkeeping()  # the route that they were laid for
    tunnel_card: int = bookkeeping()  # the kind of card that was laid
    turned: Array = bookkeeping(ints(CARD_KINDS))  # the cards that came up for the tunnel
    surcharge: int
    gave_up_in: Array = bookkeeping(ints(MAX_PLAYERS))  # the round of its last failed tunnel, or 0

    station_owner: Array = seat_number(field("i1", MAX_CITIES))  # a seat, or NOBODY
    stations_built: Array = per_seat(ints(MAX_PLAYERS))
    station_city: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_STATIONS))
    loans: Loans = bookkeeping()

    ticket_stack: Array = hidden(field("u1", MAX_TICKETS))  # a ring that starts at `ticket_top`
    ticket_top: int = hidden()
    tickets_left: int
    offer: Array = per_seat(field("u1", MAX_PLAYERS, MAX_OFFER), seen_by="owner")
    offer_size: Array = per_seat(ints(MAX_PLAYERS))
    held: Array = per_seat(field("u1", MAX_PLAYERS, MAX_TICKETS), seen_by="owner")
    held_count: Array = per_seat(ints(MAX_PLAYERS))
    dealt: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_OFFER))  # the opening offer
    kept_at_start: Array = bookkeeping(ints(MAX_PLAYERS))
    ticket_draws: Array = bookkeeping(ints(MAX_PLAYERS))

    trains: Array = per_seat(ints(MAX_PLAYERS))
    owner: Array = seat_number(field("i1", MAX_ROUTES))  # a seat, or NOBODY
    # The routes that a seat may claim
    open_routes: Array = bookkeeping(bit_set(MAX_PLAYERS, MAX_ROUTES))
    access: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_ROUTES))  # by link, such as OPEN
    claimed: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_ROUTES))
    claimed_count: Array = bookkeeping(ints(MAX_PLAYERS))
    # The claimed routes that closed no loop
    joining: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CITIES))
    joining_count: Array = bookkeeping(ints(MAX_PLAYERS))
    # Cities that a seat's own routes join share a label.
    network: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CITIES))
    # A seat's routes at each city
    degree: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CITIES))
    route_points: Array = bookkeeping(ints(MAX_PLAYERS))

    # Counts for the measures
    tunnels_tried: Array = bookkeeping(ints(MAX_PLAYERS))
    tunnels_failed: Array = bookkeeping(ints(MAX_PLAYERS))
    surcharges_paid: Array = bookkeeping(ints(MAX_PLAYERS))
    surcharges_asked: Array = bookkeeping(ints(MAX_TURNED + 1))  # tries, by the cards asked
    failures_at: Array = bookkeeping(ints(MAX_ROUTES))

    # Set by the final scoring
    served: Array = bookkeeping(field("u1", MAX_PLAYERS, MAX_CITIES))  # `network`, with stations
    lent: Array = bookkeeping(ints(MAX_PLAYERS, MAX_STATIONS))  # as in Loans
    tickets_made: Array = bookkeeping(ints(MAX_PLAYERS))
    made_points: Array = bookkeeping(ints(MAX_PLAYERS))
    failed_points: Array = bookkeeping(ints(MAX_PLAYERS))
    path_length: Array = bookkeeping(ints(MAX_PLAYERS))
    path_points: Array = bookkeeping(ints(MAX_PLAYERS))
    path_search_cut: bool = bookkeeping()
    trail: Trail = bookkeeping()
