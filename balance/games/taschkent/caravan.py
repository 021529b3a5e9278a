"""The caravan: where a driver can go, what its fields give, and the supplies that end the game."""

from balance.engine import Luck, draw, fast_kernel
from balance.games.taschkent.board import can_place_link, take_posts
from balance.games.taschkent.records import (
    ACTION_CARD_LUCK,
    AT_KALMYK,
    CARDS,
    FIRST_INDIGO,
    HORSES,
    INDIGO,
    IRON,
    IRON_CAMEL,
    JADE,
    JADE_CAMEL,
    KALMYK,
    LAST_ACTION_CARD,
    LINKING,
    NO_GOOD,
    NOT_TRIGGERED,
    NOWHERE,
    OF_A_CAMEL,
    OF_A_KIND,
    SECOND_INDIGO,
    WAGON,
    Rules,
    State,
)

SUPPLY_FIELDS = (CARDS, IRON_CAMEL, FIRST_INDIGO, JADE_CAMEL, SECOND_INDIGO)
NEVER = 10_000  # what `takings_to_end` gives for a supply that cannot end the game


@fast_kernel
def leads_to(state: State, start: int, field: int) -> bool:
    return (field != start) & (not (state.forward_only & (field < start) & (start < KALMYK)))


@fast_kernel
def is_destination(state: State, field: int) -> bool:
    start = state.driver[state.seat]
    if start == NOWHERE:
        return field != KALMYK
    return leads_to(state, start, field) & (not state.halted)


@fast_kernel
def halts_on(rules: Rules, field: int) -> bool:
    """Return whether a driver that arrives there moves no further in that turn."""
    return field == KALMYK and not rules.kalmyk_stopover


@fast_kernel
def drive_fee(state: State, rules: Rules, field: int) -> int:
    start = state.driver[state.seat]
    steps = 0 if start == NOWHERE else rules.step_fee[start, field]
    return steps + state.drivers[field]


@fast_kernel
def can_drive(state: State, rules: Rules, field: int) -> bool:
    fee = drive_fee(state, rules, field)
    return is_destination(state, field) and fee <= state.money[state.seat]


@fast_kernel
def goods_on_camels(state: State, good: int) -> int:
    if good == INDIGO:
        return state.supply[FIRST_INDIGO] + state.supply[SECOND_INDIGO]
    return state.supply[IRON_CAMEL if good == IRON else JADE_CAMEL]


@fast_kernel
def _ending_of(rules: Rules, field: int) -> int:
    return LAST_ACTION_CARD if field == CARDS else rules.good_on[field]


@fast_kernel
def takings_to_end(state: State, rules: Rules, field: int) -> int:
    """How many more can be taken from this field's supply until the end is triggered, or NEVER."""
    ending = _ending_of(rules, field)
    if ending == NO_GOOD or not rules.ends_game[ending]:
        return NEVER
    if field == CARDS or rules.last_good == OF_A_CAMEL:
        return state.supply[field]
    if rules.last_good == OF_A_KIND:
        return goods_on_camels(state, ending)
    left = 0
    for good in (IRON, JADE, INDIGO):
        left += goods_on_camels(state, good) if rules.ends_game[good] else 0
    return left


@fast_kernel
def _take_from(state: State, rules: Rules, field: int) -> None:
    state.supply[field] -= 1
    if state.trigger == NOT_TRIGGERED and takings_to_end(state, rules, field) == 0:
        state.trigger, state.ender = _ending_of(rules, field), state.seat
        state.use.trigger_round = state.rounds


@fast_kernel
def take_good(state: State, rules: Rules, camel: int) -> None:
    state.goods[state.seat, rules.good_on[camel]] += 1
    _take_from(state, rules, camel)


@fast_kernel
def return_good(state: State, good: int) -> None:
    camel = IRON_CAMEL if good == IRON else JADE_CAMEL
    if good == INDIGO:
        second_is_emptier = state.supply[SECOND_INDIGO] < state.supply[FIRST_INDIGO]
        camel = SECOND_INDIGO if second_is_emptier else FIRST_INDIGO
    state.goods[state.seat, good] -= 1
    state.supply[camel] += 1


@fast_kernel
def use_field(state: State, rules: Rules, luck: Luck) -> None:
    seat = state.seat
    field = state.driver[seat]
    if field == HORSES:
        if state.stone_on_field:
            state.stone_on_field, state.next_starter = False, seat
        take_posts(state, 1)
    elif field == WAGON:
        take_posts(state, rules.wagon_posts)
    elif field == CARDS and state.supply[CARDS]:
        state.action_hand[seat, draw(state.action_deck, luck[ACTION_CARD_LUCK])] += 1
        state.action_hand_size[seat] += 1
        _take_from(state, rules, field)
    elif state.supply[field]:
        take_good(state, rules, field)


@fast_kernel
def drive(state: State, rules: Rules, field: int, luck: Luck) -> None:
    """Move the driver, whose fees are paid, and use the field or ask how to."""
    seat = state.seat
    if state.driver[seat] != NOWHERE:
        state.drivers[state.driver[seat]] -= 1
    state.driver[seat], state.halted = field, halts_on(rules, field)
    state.drivers[field] += 1
    state.use.visits[field] += 1
    if field <= CARDS and can_place_link(state, rules):
        state.stage = LINKING
    elif field != KALMYK:
        use_field(state, rules, luck)
    elif state.supply[KALMYK]:
        state.stage = AT_KALMYK
