"""The planner's weights and memory."""

from balance.engine import Array, Bot, Mind, Record, Rows, field, ints, weight
from balance.games.ticket_to_ride.records import (
    CARD_KINDS,
    MAX_CITIES,
    MAX_OFFER,
    MAX_ROUTES,
    MAX_TICKETS,
)


class PlannerWeights(Bot):
    """Prices are in points."""

    train_price: float = weight(2.66, "What a train could earn elsewhere", low=0, high=6)
    claim_price: float = weight(3.72, "Price of the turn that a claim takes", low=0, high=10)
    route_appeal: float = weight(
        1.19, "Part of a route's points set against its price", low=0, high=2
    )
    ticket_appeal: float = weight(2.17, "Factor on the points of a new ticket", low=0, high=4)
    redraw_gain: float = weight(0.435, "Expected gain at which it draws tickets", low=-10, high=60)
    draw_ahead: float = weight(0.8, "Links still to claim when it weighs a draw", low=0, high=9)
    spare_trains: float = weight(1.51, "Trains kept back for detours", low=0, high=20)
    caution: float = weight(1.93, "Turns in hand that make a plan feel safe", low=0.5, high=20)
    link_risk: float = weight(
        0.03, "Chance that each planned link spoils a ticket", low=0, high=0.2
    )
    pace: float = weight(1.81, "Useful cards that it expects from a turn", low=0.5, high=2)
    patience: float = weight(
        1.1, "Cards it may still lack when spending locomotives", low=0, high=45
    )
    card_price: float = weight(
        1.11, "Surcharge for each card that a full hand lacks", low=0, high=6
    )
    cash_in: float = weight(0.847, "Turns left at which it takes any points it can", low=0, high=15)
    turn_price: float = weight(6.14, "Price of a turn, for routes outside the plan", low=0, high=10)
    filler_train_price: float = weight(2.01, "Price of a train, for such routes", low=0, high=4)
    chain_bonus: float = weight(
        0.357, "Part of the path's bonus for extending a line", low=0, high=1
    )
    windfall: float = weight(
        22.3, "Points for which spare cards interrupt the plan", low=0, high=99
    )
    blocking: float = weight(
        0.0, "Worth of cutting a gap in another's network", low=0, high=30, tuned=False
    )

    # Prices on the empty board, worked out from the weights before play
    link_price: Array = field("u2", MAX_ROUTES)
    between: Array = field("u2", MAX_CITIES, MAX_CITIES)


class Plan(Record):
    """Links still to claim, and what every link would cost on top of them."""

    price: Array = field("u2", MAX_ROUTES)  # 0 if owned or planned
    network: Array = field("u1", MAX_CITIES)  # as in State, with the planned links too
    near: Array = field("u2", MAX_CITIES)  # price of reaching a city from it, were nothing closed
    links: Array = field("u1", MAX_CITIES)  # never a loop, so fewer than the cities
    count: int
    trains: int
    cost: int
    points: int  # of the tickets on offer that a draft connects
    forfeit: int  # and of those that it cannot


class PlannerMind(Mind):
    plan: Plan
    has_prices: bool
    list_price: Array = field("u2", MAX_ROUTES)
    color_order: int  # drawn for each game, to break ties between colours and tracks
    claims_seen: int
    tickets_seen: int
    hurried: bool  # it has already cut the plan down for lack of time
    weighed_at: int  # 1 + its claims when it last decided against drawing tickets

    # This turn's sharing out of the hand
    turns_left: float  # after this one, by its estimate
    spare: Array = ints(CARD_KINDS)  # cards beyond the plan's needs; negative where it lacks some
    lacking: int  # cards of any colour, after using the locomotives
    hand_seen: Array = ints(CARD_KINDS)  # the hand that `spare` was reckoned from
    track: Array = field("u1", MAX_CITIES)  # for each planned link, the route that it means to take
    color: Array = field("u1", MAX_CITIES)  # and the colour to pay with

    # Scratch space
    gain: Array = field("f8", MAX_TICKETS)
    grays: Array = field("u1", MAX_CITIES)
    drafts: Rows[Plan] = field(Plan, MAX_OFFER + 1)
    reached: Array = ints(MAX_CITIES)  # price * MAX_ROUTES + the last link of the best way so far
    frontier: Array = ints(2 * MAX_ROUTES + 2)
