"""A Taschkent position in words."""

from collections.abc import Iterable, Iterator

from balance.engine import Array, seat_label
from balance.games.taschkent.records import (
    CARDS,
    DIE_FACES,
    FIELD_NAMES,
    GOOD_NAMES,
    HORSES,
    KALMYK,
    MAX_LINKS,
    NO_GOOD,
    NOT_TRIGGERED,
    NOWHERE,
    SELLING,
    SUIT_NAMES,
    TURN,
    Rules,
    State,
)
from balance.games.taschkent.rules import roll_needed
from balance.words import amounts, counted, listed

# These are the action cards, in the order of ACTION_CARD_NAMES.
CARD_TITLES = ("money", "posts", "free post", "move a post", "exchange", "free drive")


def card_row(state: State) -> str:
    return ", ".join(SUIT_NAMES[s] for s in state.row[state.row_start : state.row_end]) or "empty"


def field_stock(state: State, rules: Rules, field: int) -> str:
    """Tell what lies on a field of the caravan."""
    if field == HORSES:
        return "the start stone" if state.stone_on_field else ""
    if field in (CARDS, KALMYK):
        return counted(state.supply[field], "card" if field == CARDS else "neutral hut")
    good = rules.good_on[field]
    return "" if good == NO_GOOD else f"{state.supply[field]} {GOOD_NAMES[good]}"


def position_lines(state: State, rules: Rules, viewer: int | None) -> Iterator[str]:
    if not state.over:
        yield " ".join(_progress(state, rules))
    fields = [
        f"{name} ({stock})" if (stock := field_stock(state, rules, field)) else name
        for field, name in enumerate(FIELD_NAMES)
    ]
    yield f"Caravan: {', '.join(fields)}."
    for region in range(rules.regions):
        yield f"Region {region + 1}: {'; '.join(_region(state, rules, region))}."
    if links := list(_links(state, rules)):
        yield f"Trade links: {'; '.join(links)}."
    yield f"Card row, from the left: {card_row(state)}."
    if viewer is not None and not state.over:
        yield " ".join(_how_to_win(rules))
    for seat in range(rules.players):
        parts = _holdings(state, seat, viewer in (None, seat))
        yield f"{seat_label(seat, viewer)}: {'; '.join(parts)}."


def _how_to_win(rules: Rules) -> Iterator[str]:
    yield (
        f"Trade cards score {rules.triple_points} for three different ones, "
        f"{rules.pair_points} for two alike and {rules.single_points} for one."
    )
    if rules.eliminate_poorest:
        yield "At the end, the seats with the fewest Tugrik are out, unless all have as many."


def _progress(state: State, rules: Rules) -> Iterator[str]:
    is_ending = state.trigger != NOT_TRIGGERED
    if state.stage >= SELLING:
        yield f"Trade round {state.trade_rounds + 1}, in region {state.market + 1}."
        yield from ["It is the last."] * is_ending
        return
    roll = roll_needed(rules, state.cycle_round)
    yield f"Action round {state.cycle_round} of this cycle, which seat {state.starter + 1} starts."
    if roll > DIE_FACES or (is_ending and state.cycle_round > 1):
        yield "A trade round follows."
    else:
        yield "Another follows." if roll <= 1 else f"Another follows on a roll of {roll} or more."
    yield from ["The next trade round ends the game."] * is_ending
    if waiting := [str(number) for number, huts in enumerate(state.round_huts) if huts]:
        rounds = "action rounds" if waiting[1:] else "action round"
        yield f"The Kalmyk gets a neutral hut in {rounds} {listed(waiting)}."
    if state.stage == TURN:
        due = ["its driver move"] * (not state.driven) + ["its free action"] * (not state.acted)
        yield f"Seat {state.seat + 1} has {listed(due) or 'only an action card'} left."


def _owners(counts: Iterable[int]) -> str:
    return listed([f"{count} of seat {seat + 1}" for seat, count in enumerate(counts) if count])


def _region(state: State, rules: Rules, region: int) -> Iterator[str]:
    own: Array = state.own_huts[: rules.players, region]
    yield counted(state.huts[region], "hut") + (f" ({_owners(own)})" if own.any() else "")
    yield f"room for {amounts(state.demand[region], GOOD_NAMES) or 'nothing'}"
    posts = state.posts[: rules.players, region] + state.resting[: rules.players, region]
    yield f"posts: {_owners(posts)}" if posts.any() else "no posts"
    borders = rules.border_between[region, : rules.regions]
    if beside := [str(other + 1) for other, border in enumerate(borders) if border != NOWHERE]:
        yield f"next to {listed(beside)}"


def _links(state: State, rules: Rules) -> Iterator[str]:
    for link, border in enumerate(state.link_border):
        if border != NOWHERE:
            here, there = (region + 1 for region in rules.border_ends[border])
            used = ", used" if state.link_used[link] else ""
            yield f"{GOOD_NAMES[link // MAX_LINKS]} between {here} and {there}{used}"


def _holdings(state: State, seat: int, sees_all: bool) -> Iterator[str]:
    yield f"{state.money[seat]} Tugrik"
    yield amounts(state.goods[seat], GOOD_NAMES) or "no goods"
    posts, huts = state.posts_in_hand[seat], state.huts_in_hand[seat]
    yield f"{counted(posts, 'post')} and {counted(huts, 'hut')} to place"
    if state.driver[seat] != NOWHERE:
        yield f"driver at the {FIELD_NAMES[state.driver[seat]]}"
    if not state.stone_on_field and state.next_starter == seat:
        yield "the start stone"
    if state.action_hand_size[seat] and sees_all:
        cards = zip(CARD_TITLES, state.action_hand[seat], strict=True)
        yield f"action cards: {listed([f'“{title}”' for title, n in cards for _ in range(n)])}"
    elif state.action_hand_size[seat]:
        yield counted(state.action_hand_size[seat], "action card")
    won = amounts(state.won[seat], SUIT_NAMES)
    yield f"{won}, worth {counted(state.score[seat], 'point')}" if won else "no trade cards"
