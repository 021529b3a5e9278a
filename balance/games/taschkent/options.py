"""Taschkent's legal moves in words, with what each costs and gives."""

from balance.engine import detail_of, kind_of
from balance.games.taschkent.board import hut_cost, post_cost, unpair
from balance.games.taschkent.caravan import drive_fee
from balance.games.taschkent.records import (
    BUILD_HUT,
    CARD_POSTS,
    CARD_TUGRIK,
    CARDS,
    END_TURN,
    FIELD_NAMES,
    GIVE_UP_POST,
    GOOD_NAMES,
    HORSES,
    KALMYK,
    KEEP_POST,
    LEAVE_NEUTRAL_HUT,
    MAX_LINKS,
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
    SELL_FOR_MONEY,
    STAY,
    SUIT_NAMES,
    TAKE_TUGRIK,
    USE_FIELD,
    VISIT_KALMYK,
    WAGON,
    Rules,
    State,
)
from balance.games.taschkent.trade import cards_for
from balance.words import counted, listed

_WHOLE = {
    STAY: "stay, as no driver move can be paid for",
    TAKE_TUGRIK: "take 1 Tugrik",
    PLAY_MONEY: f"play the card for {CARD_TUGRIK} Tugrik",
    PLAY_POSTS: f"play the card for {CARD_POSTS} posts",
    END_TURN: "end the turn",
    LEAVE_NEUTRAL_HUT: "leave the hut with the Kalmyk",
    PASS: "sell nothing more here",
    KEEP_POST: "keep the post",
    GIVE_UP_POST: "give up the post",
}
_IN_A_REGION = {
    PLACE_POST: "place a post",
    BUILD_HUT: "build a hut",
    PLAY_FREE_POST: "play the card to place a post",
    PLACE_NEUTRAL_HUT: "place the neutral hut",
}


def option(state: State, rules: Rules, move: int) -> list[str]:
    kind, detail = kind_of(move), detail_of(move)
    first, second = unpair(detail)
    if kind in _WHOLE:
        return [_WHOLE[kind]]
    if kind in _IN_A_REGION:
        return [_IN_A_REGION[kind], f"in region {detail + 1}"]
    if kind <= VISIT_KALMYK or kind == PLAY_FREE_DRIVE:
        verb = "play the card to drive" if kind == PLAY_FREE_DRIVE else "drive"
        return [verb, f"to the {FIELD_NAMES[detail]}"]
    if kind == PLAY_MOVE_POST:
        return ["play the card to move a post", f"from region {first + 1} to {second + 1}"]
    if kind == PLAY_EXCHANGE:
        return ["play the card to exchange", f"{GOOD_NAMES[first]} at the {FIELD_NAMES[second]}"]
    if kind == USE_FIELD:
        return [f"take {_yield_of(state, rules, state.driver[state.seat])}"]
    if kind == PLACE_LINK:
        good, old = GOOD_NAMES[first // MAX_LINKS], state.link_border[first]
        if old == NOWHERE:
            return [f"place a link for {good}", _between(rules, second)]
        return [f"move the link for {good} {_between(rules, old)}", f"to {_between(rules, second)}"]
    pay = "cards" if kind == SELL_FOR_CARDS else "money"
    return [f"sell {GOOD_NAMES[first]}", f"in region {second + 1}", f"for {pay}"]


def remark(state: State, rules: Rules, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    if kind <= VISIT_KALMYK:
        price = _price(drive_fee(state, rules, detail))
        price += ", and uses the free action" if state.driven else ""
        link = (
            f", or a link for {rules.link_cost} Tugrik" if detail <= CARDS and rules.links else ""
        )
        return f"{price}; gives {_yield_of(state, rules, detail)}{link}"
    if kind in (PLACE_POST, PLACE_NEUTRAL_HUT):
        return _price((post_cost if kind == PLACE_POST else hut_cost)(state, detail))
    if kind == PLACE_LINK:
        return _price(rules.link_cost)
    if kind == KEEP_POST:
        return f"costs {counted(rules.keep_cost, 'post')} from your stock"
    if kind not in (SELL_FOR_CARDS, SELL_FOR_MONEY):
        return ""
    good, region = unpair(detail)
    lacking = state.demand[region, good]
    if kind == SELL_FOR_MONEY:
        return f"{rules.sale_price * lacking} Tugrik"
    cards = state.row[state.row_start :][: cards_for(state, rules, lacking)]
    return listed([SUIT_NAMES[suit] for suit in cards])


def _between(rules: Rules, border: int) -> str:
    here, there = rules.border_ends[border]
    return f"between regions {here + 1} and {there + 1}"


def _price(tugrik: int) -> str:
    return f"costs {tugrik} Tugrik" if tugrik else "costs nothing"


def _yield_of(state: State, rules: Rules, field: int) -> str:
    if field in (HORSES, WAGON):
        wanted = 1 if field == HORSES else rules.wagon_posts
        posts = min(wanted, state.posts_in_supply[state.seat])
        stone = ["the start stone"] * (field == HORSES and state.stone_on_field)
        return listed([*stone, *[counted(posts, "post")] * (posts > 0)]) or "nothing"
    if not state.supply[field]:
        return "nothing"
    if field in (CARDS, KALMYK):
        return "an action card" if field == CARDS else "a neutral hut to place"
    return GOOD_NAMES[rules.good_on[field]]
