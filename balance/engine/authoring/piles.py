"""What follows from a state's piles: the redeal, and the count that must never change."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from balance.engine.authoring.chance import NOTHING, Stream, draw, move_pile, pile_size
from balance.engine.authoring.choices import Redeal
from balance.engine.authoring.components import Components
from balance.engine.authoring.memory import memories, putting_back, setting_aside
from balance.engine.authoring.records import Array, Record
from balance.engine.authoring.visibility import Declared, declarations
from balance.engine.kernel import fast_kernel

Piles = dict[str, Declared]  # by field
# The seats whose piles are in a mix, as (first seat, stop, the seat whose pile is the home)
Seats = tuple[int, int, int]
Visit = Callable[[Any, int, Seats, Array, Stream], None]
Count = Callable[[Any, Any, Array], bool]


def holders(state: type[Record]) -> dict[type[Components], Piles]:
    """Return the fields that hold each set of components."""
    found: dict[type[Components], Piles] = defaultdict(dict)
    for name, about in declarations(state).items():
        if about.components:
            found[about.components][name] = about
    return dict(found)


def hidden_pools(state: type[Record]) -> list[Piles]:
    """Return the groups of hidden piles among which a seat cannot tell where a card is."""
    pools = (
        {name: a for name, a in piles.items() if a.is_hidden and a.personal == personal}
        for piles in holders(state).values()
        for personal in (False, True)
    )
    return [pool for pool in pools if pool]


def with_piles_redealt(state: type[Record], redeal: Redeal) -> Redeal:
    """Make a redeal that mixes and deals the piles that a seat cannot see, then runs `redeal`.

    The cards that the seat has seen stay where they are.
    """
    whole = redeal
    for seen, hands in memories(state).items():
        whole = putting_back(seen, hands, whole)
    for pool in reversed(hidden_pools(state)):
        whole = _redealing(pool, whole)
    for seen, hands in memories(state).items():
        whole = setting_aside(seen, hands, whole)
    if whole is not redeal:
        vars(whole)["own_part"] = redeal
    return whole


def own_part(redeal: Redeal) -> Redeal:
    """Return the game's own redeal, without the piles' redeal that was added to it."""
    return getattr(redeal, "own_part", redeal)


def _redealing(pool: Piles, then: Redeal) -> Redeal:
    mix, personal = _mixing(pool), any(about.personal for about in pool.values())

    @fast_kernel
    def redeal_pool(state: Any, rules: Any, seat: int, stream: Stream) -> None:
        step = 1 if personal else rules.players
        for first in range(0, rules.players, step):
            mix(state, seat, first, first + step, stream)
        then(state, rules, seat, stream)

    return redeal_pool


def _mixing(pool: Piles) -> Callable[[Any, int, int, int, Stream], None]:
    """Make a kernel that mixes a pool of piles.

    All cards go to one pile, the home. The other piles draw from it, and it keeps the rest.
    """
    home = min(pool, key=lambda name: (pool[name].per_seat, pool[name].seen_by == "owner"))
    gather, deal = (_visiting(pool, home, action) for action in (_gather, _deal))
    owner_sees_home = pool[home].seen_by == "owner"

    def mix_in_a_seats_pile(state: Any, seat: int, first: int, stop: int, stream: Stream) -> None:
        keeper = first + 1 if owner_sees_home and first == seat else first
        if keeper < stop:
            gather(state, seat, (first, stop, keeper), state[home][keeper], stream)
            deal(state, seat, (first, stop, keeper), state[home][keeper], stream)

    def mix_in_the_deck(state: Any, seat: int, first: int, stop: int, stream: Stream) -> None:
        gather(state, seat, (first, stop, stop), state[home], stream)
        deal(state, seat, (first, stop, stop), state[home], stream)

    return fast_kernel(mix_in_a_seats_pile if pool[home].per_seat else mix_in_the_deck)


@fast_kernel
def _gather(cards: Array, home: Array, stream: Stream) -> None:
    size = pile_size(cards)
    move_pile(cards, home)
    cards[0] = size  # kept here until all cards are home


@fast_kernel
def _deal(cards: Array, home: Array, stream: Stream) -> None:
    size, cards[0] = cards[0], 0
    for _ in range(size):
        cards[draw(home, stream)] += 1


@fast_kernel
def _no_visit(state: Any, seat: int, seats: Seats, home: Array, stream: Stream) -> None:
    pass


def _visiting(pool: Piles, home: str, action: Callable[..., None]) -> Visit:
    """Make a kernel that does `action` to each pile that the seat cannot see, but for the home."""
    visit: Visit = _no_visit
    for name, about in reversed(pool.items()):
        if about.per_seat or name != home:
            visit = _visiting_one(name, about, name == home, action, visit)
    return visit


def _visiting_one(
    name: str, about: Declared, has_home: bool, action: Callable[..., None], then: Visit
) -> Visit:
    owner_sees = about.seen_by == "owner"

    def visit_seats(state: Any, seat: int, seats: Seats, home: Array, stream: Stream) -> None:
        first, stop, keeper = seats
        for owner in range(first, stop):
            if not (owner_sees and owner == seat) and not (has_home and owner == keeper):
                action(state[name][owner], home, stream)
        then(state, seat, seats, home, stream)

    def visit_pile(state: Any, seat: int, seats: Seats, home: Array, stream: Stream) -> None:
        action(state[name], home, stream)
        then(state, seat, seats, home, stream)

    return fast_kernel(visit_seats if about.per_seat else visit_pile)


def counted_kinds(state: type[Record]) -> list[tuple[type[Components], int]]:
    """List what each total of `counter` counts: a set of components, and a kind."""
    return [(components, kind) for components in holders(state) for kind in range(components.room)]


def counter(state: type[Record]) -> Count:
    """Make a kernel that totals every component. It returns False for a negative count."""
    count: Count = _count_nothing
    start = 0
    for components, fields in holders(state).items():
        for name, about in fields.items():
            count = _counting(name, about, start, count)
        start += components.room
    return count


@fast_kernel
def _count_nothing(state: Any, rules: Any, totals: Array) -> bool:
    return True


@fast_kernel
def _add_pile(cards: Array, totals: Array) -> bool:
    is_sound = True
    for kind in range(len(cards)):
        totals[kind] += cards[kind]
        is_sound &= cards[kind] >= 0
    return is_sound


@fast_kernel
def _add_slots(kinds: Array, totals: Array) -> bool:
    for slot in range(len(kinds)):
        if not NOTHING <= kinds[slot] < len(totals):
            return False
        if kinds[slot] != NOTHING:
            totals[kinds[slot]] += 1
    return True


def _counting(name: str, about: Declared, start: int, then: Count) -> Count:
    add, stop = _add_pile if about.is_pile else _add_slots, start + about.components.room

    def count_seats(state: Any, rules: Any, totals: Array) -> bool:
        for seat in range(rules.players):
            if not add(state[name][seat], totals[start:stop]):
                return False
        return then(state, rules, totals)

    def count_one(state: Any, rules: Any, totals: Array) -> bool:
        return add(state[name], totals[start:stop]) and then(state, rules, totals)

    return fast_kernel(count_seats if about.per_seat else count_one)
