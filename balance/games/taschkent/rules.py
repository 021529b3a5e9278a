"""Taschkent: the set-up, what each move does, and the order of turns and rounds.

The rules follow Roland Winner's German summary (Spielerei and H@LL9000, 2013). It gives no set-up:
`parameters.py` has the assumed one, and the readings where the summary leaves a choice.
"""

from balance.engine import (
    CAPPED,
    NOBODY,
    Luck,
    below,
    detail_of,
    end_game,
    fast_kernel,
    kind_of,
    next_seat,
)
from balance.games.taschkent.board import (
    add_huts,
    add_posts,
    build_hut,
    hut_cost,
    lay_link,
    place_post,
    post_cost,
    take_posts,
    unpair,
)
from balance.games.taschkent.caravan import drive, drive_fee, return_good, take_good, use_field
from balance.games.taschkent.records import (
    ACTION_CARDS,
    BUILD_HUT,
    CARD_POSTS,
    CARD_TUGRIK,
    DIE_FACES,
    END_TURN,
    FIELDS,
    FOURTH_ROUND_LUCK,
    GIVE_UP_POST,
    KALMYK,
    KEEP_POST,
    KEEPING,
    LONGEST_CYCLE,
    NOT_TRIGGERED,
    NOWHERE,
    PASS,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SELL_FOR_CARDS,
    SELLING,
    SHORTEST_CYCLE,
    STAY,
    TAKE_TUGRIK,
    THIRD_ROUND_LUCK,
    TURN,
    USE_FIELD,
    VISIT_KALMYK,
    Rules,
    State,
)
from balance.games.taschkent.trade import (
    HUT_ROUNDS,
    clear_up,
    find_seller,
    give_up_post,
    keep_post,
    refill_row,
    rest_posts,
    sell,
    wake_posts,
)


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.trigger, state.ender, state.stone_on_field = NOT_TRIGGERED, NOBODY, True
    state.forward_only = rules.forward_only
    state.driver[:] = NOWHERE
    state.link_border[:] = NOWHERE
    for seat in range(rules.players):
        state.money[seat] = rules.start_money[seat]
        state.huts_in_hand[seat] = rules.huts
        state.posts_in_hand[seat] = rules.start_posts
        state.posts_in_supply[seat] = rules.posts - rules.start_posts
    for region in range(rules.regions):
        add_huts(state, region, rules.neutral_huts[region])
    for field in range(FIELDS):
        state.supply[field] = rules.supply[field]
    for card in range(ACTION_CARDS):
        state.action_deck[card] = rules.action_cards[card]
    for round_field in HUT_ROUNDS:
        state.round_huts[round_field] = 1
    state.spare_huts = rules.spare_huts
    state.trade_deck[:] = rules.trade_cards
    refill_row(state, rules, luck)
    begin_round(state)


@fast_kernel
def begin_round(state: State) -> None:
    state.rounds += 1
    state.cycle_round += 1
    state.supply[KALMYK] += state.round_huts[state.cycle_round]
    state.round_huts[state.cycle_round] = 0
    state.stage, state.seat = TURN, state.starter


@fast_kernel
def roll_needed(rules: Rules, cycle_round: int) -> int:
    """Return the lowest roll with which another action round follows this one."""
    if cycle_round < SHORTEST_CYCLE:
        return 1
    if cycle_round == LONGEST_CYCLE:
        return DIE_FACES + 1
    return rules.third_round_roll if cycle_round == SHORTEST_CYCLE else rules.fourth_round_roll


@fast_kernel
def _cycle_goes_on(state: State, rules: Rules, luck: Luck) -> bool:
    state.die = 0
    if state.cycle_round < SHORTEST_CYCLE:
        return True
    if state.cycle_round == LONGEST_CYCLE or state.trigger != NOT_TRIGGERED:
        return False
    for_third = state.cycle_round == SHORTEST_CYCLE
    state.die = below(luck[THIRD_ROUND_LUCK if for_third else FOURTH_ROUND_LUCK], DIE_FACES) + 1
    goes_on = state.die >= roll_needed(rules, state.cycle_round)
    if for_third and not goes_on:  # use up this cycle's other roll, so that variants stay paired
        below(luck[FOURTH_ROUND_LUCK], DIE_FACES)
    return goes_on


@fast_kernel
def _begin_trade_round(state: State, rules: Rules) -> None:
    state.stage, state.market = SELLING, 0
    state.use.cycles[state.cycle_round] += 1
    if state.trade_rounds == 0:
        could_go_on = roll_needed(rules, state.cycle_round) <= DIE_FACES
        state.use.first_cycle = state.cycle_round
        state.use.first_cycle_cut = could_go_on and state.trigger != NOT_TRIGGERED


@fast_kernel
def _end_trade_round(state: State, rules: Rules, luck: Luck) -> None:
    state.trade_rounds += 1
    wake_posts(state, rules)
    if state.trigger != NOT_TRIGGERED:
        end_game(state, state.trigger)
    elif state.trade_rounds == rules.max_trade_rounds:
        end_game(state, CAPPED)
    else:
        clear_up(state, rules, luck)
        begin_round(state)


@fast_kernel
def _end_turn(state: State, rules: Rules, luck: Luck) -> None:
    state.turns += 1
    state.driven = state.acted = state.card_played = state.halted = False
    state.seat = next_seat(state.seat, rules)
    if state.seat == state.starter:
        state.starter = state.next_starter
        if _cycle_goes_on(state, rules, luck):
            begin_round(state)
        else:
            _begin_trade_round(state, rules)


@fast_kernel
def may_play_card(state: State) -> bool:
    return state.action_hand_size[state.seat] > 0 and not state.card_played


@fast_kernel
def _play_card(state: State, rules: Rules, kind: int, detail: int) -> None:
    """Play an action card. For a free drive, the caller then moves the driver."""
    seat, card = state.seat, kind - PLAY_MONEY
    first, second = unpair(detail)
    state.card_played = True
    state.action_hand[seat, card] -= 1
    state.action_hand_size[seat] -= 1
    state.played[card] += 1
    state.use.cards_played[seat] += 1
    if kind == PLAY_MONEY:
        state.money[seat] += CARD_TUGRIK
    elif kind == PLAY_POSTS:
        take_posts(state, CARD_POSTS)
    elif kind == PLAY_FREE_POST:
        place_post(state, detail)
    elif kind == PLAY_MOVE_POST:
        add_posts(state, first, -1)
        add_posts(state, second, 1)
    elif kind == PLAY_EXCHANGE:
        return_good(state, first)
        take_good(state, rules, second)


@fast_kernel
def _act(state: State, kind: int, region: int) -> None:
    state.acted = True
    if kind == PLACE_POST:
        state.money[state.seat] -= post_cost(state, region)
        place_post(state, region)
    elif kind == BUILD_HUT:
        build_hut(state, region)
    else:
        state.money[state.seat] += 1


@fast_kernel
def _settle_field(state: State, rules: Rules, kind: int, detail: int, luck: Luck) -> None:
    state.stage = TURN
    if kind == USE_FIELD:
        use_field(state, rules, luck)
    elif kind == PLACE_LINK:
        link, border = unpair(detail)
        state.money[state.seat] -= rules.link_cost
        lay_link(state, rules, link, border)
        state.use.links_placed[state.seat] += 1
    elif kind == PLACE_NEUTRAL_HUT:
        state.money[state.seat] -= hut_cost(state, detail)
        state.supply[KALMYK] -= 1
        add_huts(state, detail, 1)


@fast_kernel
def _turn_move(state: State, rules: Rules, kind: int, detail: int, luck: Luck) -> None:
    if kind <= VISIT_KALMYK:
        state.money[state.seat] -= drive_fee(state, rules, detail)
        state.acted |= state.driven  # a second driver move is the free action
        state.driven = True
    elif kind == STAY:
        state.driven = True
    elif kind <= TAKE_TUGRIK:
        _act(state, kind, detail)
    elif kind <= PLAY_FREE_DRIVE:
        _play_card(state, rules, kind, detail)
    elif kind != END_TURN:
        _settle_field(state, rules, kind, detail, luck)
    if kind <= VISIT_KALMYK or kind == PLAY_FREE_DRIVE:
        drive(state, rules, detail, luck)
    done = state.stage == TURN and state.driven and state.acted
    if kind == END_TURN or (done and not may_play_card(state)):
        _end_turn(state, rules, luck)


@fast_kernel
def _trade_move(state: State, rules: Rules, kind: int, detail: int) -> None:
    state.stage = SELLING
    if kind == PASS:
        rest_posts(state, state.seat, state.posts[state.seat, state.market])
    elif kind == KEEP_POST:
        keep_post(state, rules)
    elif kind == GIVE_UP_POST:
        give_up_post(state)
    else:
        good, region = unpair(detail)
        sell(state, rules, good, region, kind == SELL_FOR_CARDS)
        if state.posts_in_hand[state.seat] >= rules.keep_cost:
            state.stage = KEEPING
        else:
            give_up_post(state)


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    if state.stage < SELLING:
        _turn_move(state, rules, kind_of(move), detail_of(move), luck)
        seller = state.starter
    else:
        _trade_move(state, rules, kind_of(move), detail_of(move))
        seller = next_seat(state.seat, rules)
    if state.stage == SELLING and not find_seller(state, rules, seller):
        _end_trade_round(state, rules, luck)
