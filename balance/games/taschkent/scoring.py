"""Sets of trade cards, the elimination of the poorest, and who leads."""

from balance.engine import CAPPED, fast_kernel, pile_size
from balance.games.taschkent.records import Rules, State

RICHEST = 1 << 30
_SAFE_SALES = 2  # a lead in money over the poorest rival counts up to this many sale prices


@fast_kernel
def pairs_among(rules: Rules, cards: int) -> int:
    """Return the pairs worth making from cards of one kind."""
    return cards >> 1 if rules.pair_points >= 2 * rules.single_points else 0


@fast_kernel
def _points_with(rules: Rules, triples: int, silk: int, spice: int, silver: int) -> int:
    pairs = pairs_among(rules, silk - triples) + pairs_among(rules, spice - triples)
    pairs += pairs_among(rules, silver - triples)
    singles = silk + spice + silver - 3 * triples - 2 * pairs
    return triples * rules.triple_points + pairs * rules.pair_points + singles * rules.single_points


@fast_kernel
def best_split(rules: Rules, silk: int, spice: int, silver: int) -> tuple[int, int]:
    """Returns (points, mixed triples) of the split that scores most.

    Two more triples always replace one pair of each kind, so the points change by a fixed step. The
    best number of triples is therefore 0, 1, the most possible, or one less than that.
    """
    most = min(silk, spice, silver)
    best, best_triples = _points_with(rules, 0, silk, spice, silver), 0
    for triples in (min(most, 1), max(most - 1, 0), max(most, 0)):
        points = _points_with(rules, triples, silk, spice, silver)
        if points >= best:
            best, best_triples = points, triples
    return best, best_triples


@fast_kernel
def card_points(rules: Rules, silk: int, spice: int, silver: int) -> int:
    return best_split(rules, silk, spice, silver)[0]


@fast_kernel
def sets_of(state: State, rules: Rules, seat: int) -> tuple[int, int, int]:
    """Return the numbers of mixed triples, pairs and singles in the seat's best split."""
    won = state.won[seat]
    triples, pairs = best_split(rules, won[0], won[1], won[2])[1], 0
    for suit in range(len(won)):
        pairs += pairs_among(rules, won[suit] - triples)
    return triples, pairs, pile_size(won) - 3 * triples - 2 * pairs


@fast_kernel
def money_lead(state: State, rules: Rules, seat: int) -> int:
    """Return the seat's money less that of the poorest other seat."""
    least = RICHEST
    for other in range(rules.players):
        least = min(least, RICHEST if other == seat else state.money[other])
    return state.money[seat] - least


@fast_kernel
def only_money_counts(rules: Rules) -> bool:
    return rules.eliminate_poorest and rules.players == 2


@fast_kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """Return a seat's standing: points, unsold goods, and money as far as it keeps the seat in.

    A card in a triple, a good and the price of one hut all count the same.
    """
    price, triple = rules.sale_price, max(rules.triple_points, 1)
    goods = price * pile_size(state.goods[seat])
    if only_money_counts(rules):
        return triple * (state.money[seat] + goods)
    safety = min(money_lead(state, rules, seat), _SAFE_SALES * price) * rules.eliminate_poorest
    return 3 * price * state.score[seat] + triple * (safety + goods)


@fast_kernel
def score(state: State, rules: Rules) -> None:
    least = most = state.money[0]
    for seat in range(rules.players):
        least, most = min(least, state.money[seat]), max(most, state.money[seat])
    eliminating = rules.eliminate_poorest and least < most and state.end != CAPPED
    for seat in range(rules.players):
        won = state.won[seat]
        state.score[seat] = card_points(rules, won[0], won[1], won[2])
        state.tie_break[seat] = state.money[seat]
        state.out[seat] = eliminating and state.money[seat] == least
