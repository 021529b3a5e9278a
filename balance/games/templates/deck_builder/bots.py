"""The one policy of all buy lists. It plays its actions in a sensible order, and then buys."""

from balance.engine import (
    NO_BEST,
    NO_MOVE,
    NOTHING,
    Array,
    Bot,
    Mind,
    Record,
    Rows,
    Stream,
    better,
    fast_kernel,
    field,
    make_move,
    may,
    may_take,
)

from .parts import ACTION, TREASURE, Rules
from .rules import BUY, END_TURN, PLAY, STOP_PLAYING, State, can_buy

MAX_WISHES = 40
ANY = UNSET = -1


class Wish(Record):
    """A row of buy-lists.csv. A condition that it leaves empty is UNSET."""

    card: int  # or ANY of its kind
    kind: int
    coins_exactly: int
    deck_coins_over: int
    last_pile_at_most: int
    treasures_for_each: int


class BuyList(Bot):
    length: int
    wishes: Rows[Wish] = field(Wish, MAX_WISHES)


@fast_kernel
def best_action(state: State, rules: Rules, whim: Stream) -> int:
    """Choose an action card: first those that give actions, then those that draw or pay most."""
    best, cards = NO_BEST, rules.cards
    for card in range(cards.kinds):
        if cards.kind[card] == ACTION and state.hand[state.seat, card]:
            worth = 1000 * cards.actions[card] + 1.1 * cards.cards[card] + cards.coins[card]
            best = better(best, card, worth, whim)
    return best[0]


@fast_kernel
def owned(state: State, card: int) -> int:
    seat = state.seat
    unplayed = state.deck[seat, card] + state.hand[seat, card]
    return unplayed + state.played[seat, card] + state.discards[seat, card]


@fast_kernel
def deck_is_right(state: State, rules: Rules, wish: Wish) -> bool:
    treasures = deck_coins = copies = 0
    for card in range(rules.cards.kinds):
        if rules.cards.kind[card] == TREASURE:
            treasures += owned(state, card)
            deck_coins += owned(state, card) * rules.cards.coins[card]
        if card == wish.card or (wish.card == ANY and rules.cards.kind[card] == wish.kind):
            copies += owned(state, card)
    return deck_coins > wish.deck_coins_over and treasures > copies * wish.treasures_for_each


@fast_kernel
def end_is_near(state: State, rules: Rules, cards_left: int) -> bool:
    for card in range(rules.cards.kinds):
        if rules.cards.ends_game[card] and state.supply[card] <= cards_left:
            return True
    return False


@fast_kernel
def holds(state: State, rules: Rules, wish: Wish) -> bool:
    if wish.coins_exactly != UNSET and state.coins != wish.coins_exactly:
        return False
    if wish.last_pile_at_most != UNSET and not end_is_near(state, rules, wish.last_pile_at_most):
        return False
    asks_of_deck = wish.deck_coins_over != UNSET or wish.treasures_for_each != UNSET
    return not asks_of_deck or deck_is_right(state, rules, wish)


@fast_kernel
def any_card(state: State, rules: Rules, bot: BuyList, kind: int, whim: Stream) -> int:
    """Choose one of the dearest cards of a kind, but never a free one."""
    least_cost, best = 1, NO_BEST
    for is_choosing in (False, True):
        for card in range(rules.cards.kinds):
            fits = rules.cards.kind[card] == kind and rules.cards.cost[card] >= least_cost
            if fits and can_buy(state, rules, card) and may_take(bot, BUY, card):
                least_cost = max(least_cost, rules.cards.cost[card] - 1)
                if is_choosing:
                    best = better(best, card, 0.0, whim)
    return NOTHING if best[0] == NO_MOVE else best[0]


@fast_kernel
def follow_list(
    state: State, rules: Rules, bot: BuyList, mind: Mind, whim: Stream, moves: Array
) -> int:
    if state.actions:
        return make_move(PLAY, best_action(state, rules, whim)) if may(bot, PLAY) else STOP_PLAYING
    for wish in bot.wishes[: bot.length]:
        card = any_card(state, rules, bot, wish.kind, whim) if wish.card == ANY else wish.card
        is_free_to_buy = (
            card != NOTHING and can_buy(state, rules, card) and may_take(bot, BUY, card)
        )
        if is_free_to_buy and holds(state, rules, wish):
            return make_move(BUY, card)
    return END_TURN
