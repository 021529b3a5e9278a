"""Ticket to Ride (Zug um Zug), classic USA edition."""

from balance.engine import Game, Gift
from balance.games.ticket_to_ride import drafting, hidden, legal, maps, measures, rules, scoring
from balance.games.ticket_to_ride.bots import BOTS
from balance.games.ticket_to_ride.bots.features import FEATURES
from balance.games.ticket_to_ride.narration import TicketNarrator
from balance.games.ticket_to_ride.packing import pack
from balance.games.ticket_to_ride.parameters import READINGS, TicketToRide
from balance.games.ticket_to_ride.records import (
    ENDINGS,
    MAX_PLAYERS,
    MOVE_KINDS,
    Routes,
    State,
    Tickets,
)

GAME = Game(
    name="ticket-to-ride",
    title="Ticket to Ride",
    version=1,
    players=(2, MAX_PLAYERS),
    default_players=4,
    parameters=TicketToRide,
    pack=pack,
    read=maps.read_files,
    complete=drafting.complete,
    readings=READINGS,
    extremes=(
        {
            "trains": 1,
            "end_trains": 0,
            "start_cards": 0,
            "start_tickets": 0,
            "start_tickets_kept": 0,
        },
        {"trains": 250, "end_trains": 0, "double_routes_from": 2, "cards_drawn": 6},
        {"cards_per_color": 1, "locomotives": 0, "start_cards": 0, "display_size": 8},
        {"cards_per_color": 1, "locomotives": 100, "locomotive_rule": "summary"},
        {"display_size": 0, "cards_drawn": 1, "extra_cards": [0, 15], "route_points": [0]},
        {"start_tickets": 6, "start_tickets_kept": 0, "tickets_drawn": 6, "tickets_kept": 6},
        {"cards_per_color": 100, "display_locomotives": 1, "route_points": [1000, 0, 1000]},
    ),
    levers=("trains", "longest_path_bonus", "start_cards", "extra_cards"),
    gifts=(Gift("extra_cards", range(7)),),
    state=State,
    endings=ENDINGS,
    move_kinds=MOVE_KINDS,
    takes={"claim": Routes, "keep-tickets": Tickets},
    component_of=legal.component_of,
    tallies_takes=False,
    most_legal_moves=legal.MOST_LEGAL_MOVES,
    setup=rules.setup,
    legal_moves=legal.legal_moves,
    random_move=legal.random_move,
    apply=rules.apply,
    standing=scoring.standing,
    score=scoring.score,
    redeal=hidden.redeal,
    audit=hidden.audit,
    invariants=hidden.INVARIANTS,
    game_row=measures.GameMeasures,
    seat_row=measures.SeatMeasures,
    tallies=measures.MapTallies,
    measure=measures.record,
    bots=BOTS,
    training_decisions=100_000_000,
    features=FEATURES,
    narrator=TicketNarrator,
    pictures=f"{__name__}.pictures",
)
