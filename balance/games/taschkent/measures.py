"""What is recorded of each game of Taschkent.

The end shortens a game's last cycle, so the shares in `all_cycles` differ from the dice's odds.
"""

from collections.abc import Sequence

from balance.engine import (
    CAPPED,
    MISSING,
    Array,
    GameRow,
    SeatRow,
    Tallies,
    fast_kernel,
    measure,
    note,
    pile_size,
    tally,
)
from balance.games.taschkent.records import (
    ACTION_CARD_NAMES,
    ACTION_CARDS,
    ENDINGS,
    FIELD_NAMES,
    FIELDS,
    GOOD_NAMES,
    GOODS,
    LONGEST_CYCLE,
    MAX_REGIONS,
    SHORTEST_CYCLE,
    Rules,
    State,
)
from balance.games.taschkent.regions import region_name
from balance.games.taschkent.scoring import sets_of

CYCLE_LENGTHS = range(SHORTEST_CYCLE, LONGEST_CYCLE + 1)
ANY = "any"
TRIGGERS = (*ENDINGS, ANY)
_LENGTHS, _TRIGGERS = len(CYCLE_LENGTHS), len(TRIGGERS)
_ANY_TRIGGER = TRIGGERS.index(ANY)
_ROUNDS_FOLLOWED = 60


class GameMeasures(GameRow):
    first_cycle_rounds: int = measure("Action rounds of the first cycle", "rounds")
    first_cycle_cut: bool = measure("The game's end cut the first cycle short")
    trade_rounds: int = measure("Trade rounds", "rounds", key=True)
    trigger_round: int = measure("Action round in which the end was triggered", "rounds")
    best_cards_eliminated: bool = measure("The best cards were eliminated", key=True)


class SeatMeasures(SeatRow):
    triple_points: int = measure("Mixed triples", "points", source=True)
    pair_points: int = measure("Pairs", "points", source=True)
    single_points: int = measure("Single cards", "points", source=True)
    money: int = measure("Money at the end", "Tugrik")
    eliminated: bool = measure("Eliminated as the poorest")
    ended_game: bool = measure("Triggered the end")
    goods_sold: int = measure("Goods sold", "goods")
    goods_left: int = measure("Goods unsold at the end", "goods")
    links_placed: int = measure("Trade links placed or moved", "links")
    link_sales: int = measure("Goods sold over a link", "goods")
    posts_kept: int = measure("Posts kept after a sale", "posts")
    action_cards_played: int = measure("Action cards played", "cards")


class UseTallies(Tallies):
    first_cycle: Array = tally(_LENGTHS, "First cycles with so many rounds", of="cycle_lengths")
    all_cycles: Array = tally(_LENGTHS, "Cycles with so many rounds", of="cycle_lengths")
    ended_by: Array = tally(
        _ROUNDS_FOLLOWED * _TRIGGERS, "Games that a trigger has ended by a round", of="end_rounds"
    )
    ender_win: Array = tally(
        _TRIGGERS, "Win share of who triggered the end (a correlation)", of="triggers", wins=True
    )
    ender_eliminated: Array = tally(
        _TRIGGERS, "How often who triggered the end is eliminated", of="triggers"
    )
    region_sales: Array = tally(MAX_REGIONS, "Goods sold in a game", of="regions", share=False)
    sales: Array = tally(
        MAX_REGIONS * GOODS, "Goods of a kind sold in a game", of="markets", share=False
    )
    field_visits: Array = tally(FIELDS, "Visits in a game", of="fields", share=False)
    action_card_plays: Array = tally(
        ACTION_CARDS, "Times the card is played in a game", of="action_cards", share=False
    )
    action_card_used: Array = tally(
        ACTION_CARDS, "How often the card is played once drawn", of="action_cards"
    )


@fast_kernel
def rounds_followed(rules: Rules) -> int:
    return min(LONGEST_CYCLE * rules.max_trade_rounds, _ROUNDS_FOLLOWED)


def members(rules: Rules) -> dict[str, Sequence[str]]:
    regions = [region_name(region) for region in range(rules.regions)]
    rounds = range(1, rounds_followed(rules) + 1)
    return {
        "cycle_lengths": [str(length) for length in CYCLE_LENGTHS],
        "triggers": TRIGGERS,
        "end_rounds": [f"{trigger}@{number}" for trigger in TRIGGERS for number in rounds],
        "regions": regions,
        "markets": [f"{good} in {region}" for region in regions for good in GOOD_NAMES],
        "fields": FIELD_NAMES,
        "action_cards": ACTION_CARD_NAMES,
    }


@fast_kernel
def _has_fired(state: State, trigger: int) -> bool:
    return state.end != CAPPED if trigger == _ANY_TRIGGER else state.end == trigger


@fast_kernel
def _best_cards_are_out(state: State, rules: Rules) -> bool:
    """Return whether an eliminated seat has more points than the winner."""
    best_in = best_out = -1
    for seat in range(rules.players):
        if state.out[seat]:
            best_out = max(best_out, state.score[seat])
        else:
            best_in = max(best_in, state.score[seat])
    return best_out > best_in


@fast_kernel
def _record_seat(state: State, rules: Rules, seat: int, row: SeatMeasures) -> None:
    use, (triples, pairs, singles) = state.use, sets_of(state, rules, seat)
    row.triple_points = triples * rules.triple_points
    row.pair_points = pairs * rules.pair_points
    row.single_points = singles * rules.single_points
    row.money = state.money[seat]
    row.eliminated = state.out[seat] == 1
    row.ended_game = state.ender == seat
    row.goods_sold = use.goods_sold[seat]
    row.goods_left = pile_size(state.goods[seat])
    row.links_placed = use.links_placed[seat]
    row.link_sales = use.link_sales[seat]
    row.posts_kept = use.posts_kept[seat]
    row.action_cards_played = use.cards_played[seat]


@fast_kernel
def _tally_time(state: State, rules: Rules, tallies: UseTallies) -> None:
    for index in range(_LENGTHS):
        length = SHORTEST_CYCLE + index
        note(tallies.first_cycle, index, state.use.first_cycle == length)
        tallies.all_cycles[index, 0] += state.use.cycles[length]
        tallies.all_cycles[index, 1] += pile_size(state.use.cycles)
    rounds = rounds_followed(rules)
    for trigger in range(_TRIGGERS):
        fired = _has_fired(state, trigger)
        first = state.rounds - 1 if fired else rounds
        for index in range(rounds):
            note(tallies.ended_by, trigger * rounds + index, index >= first)


@fast_kernel
def _tally_use(state: State, rules: Rules, tallies: UseTallies) -> None:
    for region in range(rules.regions):
        note(tallies.region_sales, region, pile_size(state.use.sales[region]))
        for good in range(GOODS):
            note(tallies.sales, region * GOODS + good, state.use.sales[region, good])
    for field in range(FIELDS):
        note(tallies.field_visits, field, state.use.visits[field])
    for card in range(ACTION_CARDS):
        note(tallies.action_card_plays, card, state.played[card])
        tallies.action_card_used[card, 0] += state.played[card]
        tallies.action_card_used[card, 1] += rules.action_cards[card] - state.action_deck[card]


@fast_kernel
def record(
    state: State,
    rules: Rules,
    game: GameMeasures,
    seats: Sequence[SeatMeasures],
    tallies: UseTallies,
) -> None:
    game.first_cycle_rounds, game.first_cycle_cut = state.use.first_cycle, state.use.first_cycle_cut
    game.trade_rounds = state.trade_rounds
    game.trigger_round = state.use.trigger_round if game.finished else MISSING
    game.best_cards_eliminated = _best_cards_are_out(state, rules)
    for seat in range(rules.players):
        _record_seat(state, rules, seat, seats[seat])
    for trigger in range(_TRIGGERS):
        if _has_fired(state, trigger):
            note(tallies.ender_win, trigger, seats[state.ender].win)
            note(tallies.ender_eliminated, trigger, state.out[state.ender] == 1)
    _tally_time(state, rules, tallies)
    _tally_use(state, rules, tallies)
