"""What stands in the regions: posts, huts and trade links."""

import numpy as np

from balance.engine import fast_kernel, pile_size
from balance.engine.bits import Word
from balance.games.taschkent.records import (
    GOODS,
    MAX_LINKS,
    NOWHERE,
    PAIR,
    Rules,
    State,
)


@fast_kernel
def pair(first: int, second: int) -> int:
    """Pack two numbers into one move's detail."""
    return first * PAIR + second


@fast_kernel
def unpair(detail: int) -> tuple[int, int]:
    return detail // PAIR, detail % PAIR


@fast_kernel
def hut_cost(state: State, region: int) -> int:
    """The cost of placing a neutral hut: 1 for every neutral or opposing hut in the region."""
    return state.huts[region] - state.own_huts[state.seat, region]


@fast_kernel
def post_cost(state: State, region: int) -> int:
    return state.all_posts[region] + hut_cost(state, region)


@fast_kernel
def take_posts(state: State, wanted: int) -> None:
    taken = min(wanted, state.posts_in_supply[state.seat])
    state.posts_in_supply[state.seat] -= taken
    state.posts_in_hand[state.seat] += taken


@fast_kernel
def add_posts(state: State, region: int, count: int) -> None:
    state.posts[state.seat, region] += count
    state.all_posts[region] += count


@fast_kernel
def place_post(state: State, region: int) -> None:
    state.posts_in_hand[state.seat] -= 1
    add_posts(state, region, 1)


@fast_kernel
def add_huts(state: State, region: int, count: int) -> None:
    state.huts[region] += count
    for good in range(GOODS):
        state.demand[region, good] += count


@fast_kernel
def build_hut(state: State, region: int) -> None:
    state.huts_in_hand[state.seat] -= 1
    state.own_huts[state.seat, region] += 1
    add_huts(state, region, 1)


@fast_kernel
def linked_regions(state: State, region: int, good: int) -> Word:
    """Return the neighbours in which a post of this region can sell the good."""
    return np.uint64(state.linked[region, good])


@fast_kernel
def has_links(state: State, region: int) -> bool:
    return pile_size(state.linked[region]) != 0


@fast_kernel
def has_any_link(state: State) -> bool:
    found = False
    for good in range(GOODS):
        found |= state.link_border[good * MAX_LINKS] != NOWHERE  # a colour's first is laid first
    return found


@fast_kernel
def is_linked(state: State, region: int, other: int, good: int) -> bool:
    return (state.linked[region, good] >> other) & 1 == 1


@fast_kernel
def is_movable(state: State, link: int) -> bool:
    """Whether the link is used, or is the next of its colour that is not on the board yet."""
    if state.link_border[link] != NOWHERE:
        return state.link_used[link] == 1
    return link % MAX_LINKS == 0 or state.link_border[link - 1] != NOWHERE


@fast_kernel
def has_free_border(state: State, rules: Rules, good: int) -> bool:
    taken = 0
    for link in range(good * MAX_LINKS, good * MAX_LINKS + rules.links):
        taken += state.link_border[link] != NOWHERE
    return taken < rules.borders


@fast_kernel
def movable_link(state: State, rules: Rules, good: int) -> int:
    """Return a link of this colour that can be placed, a new one if there is any; or NOWHERE."""
    found = NOWHERE
    for link in range(good * MAX_LINKS, good * MAX_LINKS + rules.links):
        if is_movable(state, link):
            found = link
    return found if has_free_border(state, rules, good) else NOWHERE


@fast_kernel
def can_place_link(state: State, rules: Rules) -> bool:
    if state.money[state.seat] >= rules.link_cost:
        for good in range(GOODS):
            if movable_link(state, rules, good) != NOWHERE:
                return True
    return False


@fast_kernel
def _toggle_border(state: State, rules: Rules, border: int, good: int) -> None:
    here, there = rules.border_ends[border, 0], rules.border_ends[border, 1]
    state.linked[here, good] ^= 1 << there
    state.linked[there, good] ^= 1 << here


@fast_kernel
def lay_link(state: State, rules: Rules, link: int, border: int) -> None:
    good = link // MAX_LINKS
    if state.link_border[link] != NOWHERE:
        _toggle_border(state, rules, state.link_border[link], good)
    _toggle_border(state, rules, border, good)
    state.link_border[link], state.link_used[link] = border, 0


@fast_kernel
def turn_link(state: State, rules: Rules, border: int, good: int) -> None:
    for link in range(good * MAX_LINKS, good * MAX_LINKS + rules.links):
        if state.link_border[link] == border:
            state.link_used[link] = 1
