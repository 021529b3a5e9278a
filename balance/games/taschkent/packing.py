"""Packs the parameters and a board into the rules record."""

from collections.abc import Iterator

from balance.engine import Setup
from balance.engine.bits import bit
from balance.errors import InputError
from balance.games.taschkent.measures import members
from balance.games.taschkent.parameters import Taschkent
from balance.games.taschkent.records import (
    ACTION_CARD_NAMES,
    CARDS,
    ENDINGS,
    FIELDS,
    FIRST_INDIGO,
    GOOD_NAMES,
    HORSES,
    INDIGO,
    IRON,
    IRON_CAMEL,
    JADE,
    JADE_CAMEL,
    KALMYK,
    LAST_GOOD_READINGS,
    NO_GOOD,
    NOWHERE,
    SECOND_INDIGO,
    SUITS,
    VISIT_CAMEL,
    VISIT_CARDS,
    VISIT_HORSES,
    VISIT_KALMYK,
    VISIT_WAGON,
    WAGON,
    Rules,
)
from balance.games.taschkent.regions import Board, read_board
from balance.words import counted, listed

_CAMELS = {IRON_CAMEL: IRON, FIRST_INDIGO: INDIGO, JADE_CAMEL: JADE, SECOND_INDIGO: INDIGO}
_VISITS = {HORSES: VISIT_HORSES, CARDS: VISIT_CARDS, WAGON: VISIT_WAGON, KALMYK: VISIT_KALMYK}


def pack(parameters: Taschkent, players: int) -> Setup:
    board, rules = read_board(parameters.regions), Rules()
    parameters.copy_into(rules, players)
    rules.ends_game[:] = [ending in parameters.end_triggers for ending in ENDINGS]
    rules.last_good = LAST_GOOD_READINGS.index(parameters.last_good)
    rules.action_cards[:] = [getattr(parameters.action_cards, name) for name in ACTION_CARD_NAMES]
    rules.row_size = parameters.row_per_player * players + parameters.row_extra
    rules.one_card = parameters.card_yield == "one"
    rules.triple_points, rules.pair_points, rules.single_points = parameters.set_points
    _pack_caravan(parameters, players, rules)
    _pack_board(board, rules)
    _check_row(rules, players)
    facts = {
        "huts": board.huts,
        "borders": [list(border) for border in board.borders],
        "positions": [list(place) for place in board.positions],
    }
    counts = [counted(rules.regions, "region"), counted(rules.borders, "border")]
    counts.append(counted(sum(board.huts), "neutral hut"))
    notices = [*_notices(parameters, players), *board.notices]
    contents = parameters.regions.read_as("regions", listed(counts))
    return Setup(rules, members(rules), facts, notices, contents)


def _pack_caravan(parameters: Taschkent, players: int, rules: Rules) -> None:
    for field in range(FIELDS):
        rules.good_on[field] = _CAMELS.get(field, NO_GOOD)
        rules.visit_kind[field] = _VISITS.get(field, VISIT_CAMEL)
    for camel, good in _CAMELS.items():
        rules.supply[camel] = players * getattr(parameters.goods, GOOD_NAMES[good])
    rules.supply[CARDS] = sum(rules.action_cards)
    for start in range(KALMYK):
        for field in range(KALMYK):
            rules.step_fee[start, field] = max(0, abs(field - start) - parameters.free_steps)
    rules.forward_only = parameters.driver_direction == "forward"


def _pack_board(board: Board, rules: Rules) -> None:
    rules.regions, rules.borders = len(board.huts), len(board.borders)
    rules.neutral_huts[: rules.regions] = board.huts
    rules.border_between[:] = NOWHERE
    for border, ends in enumerate(board.borders):
        rules.border_ends[border] = ends
        for here, there in (ends, ends[::-1]):
            rules.border_between[here, there] = border
            rules.neighbours[here] |= bit(there)


def _check_row(rules: Rules, players: int) -> None:
    if rules.row_size == 0:
        raise InputError("row_per_player and row_extra are both 0, so nobody could win a card")
    if rules.row_size > SUITS * rules.trade_cards:
        raise InputError(
            f"with {players} players the row needs {rules.row_size} trade cards, but there are "
            f"{SUITS * rules.trade_cards}; raise trade_cards"
        )


def _notices(parameters: Taschkent, players: int) -> Iterator[str]:
    yield (
        "The set-up is a reconstruction. The rules summary gives the turns but no board, supplies "
        "or action cards, so unless you entered the real ones these results "
        "describe our version of Taschkent, not the published game."
    )
    if players == 2 and parameters.eliminate_poorest:
        yield (
            "With two players the poorer one is eliminated, so the richer one simply wins, and "
            "cards only break a tie. The rules give figures for three and four players only."
        )
    if "action-cards" in parameters.end_triggers and not parameters.has_action_cards:
        yield "Where there are no action cards, nobody takes the last one, so they end no game."
