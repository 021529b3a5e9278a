"""Who has seen what: the cards that each seat knows to be in the other seats' hands.

`seen[seat, owner, kind]` is how many of a kind the seat knows the owner to hold, at least. The
kernels here move cards and keep that true. A draw needs none of them, since it only adds a card.

To give one card openly, call `play_card`, add the card to the other hand, and call `show_card` for
each seat that saw it. `search` plays with the cards that it has seen in place, but in its playouts
the other seats start with blank memories.
"""

from typing import Any

from balance.engine.authoring.chance import pass_left, swap_rows
from balance.engine.authoring.records import Array, Field, Record
from balance.engine.authoring.visibility import Declared, declarations, declared
from balance.engine.kernel import fast_kernel


def seen_in(hands: Any) -> Any:
    """Declare what each seat has seen of the others' hands, as in `seen: Array = seen_in(hand)`."""
    about = declared(hands) if isinstance(hands, Field) else Declared()
    if not (about.is_pile and about.seen_by == "owner"):
        raise ValueError('seen_in takes a pile of the state with per_seat=True, seen_by="owner"')
    memory = Declared(per_seat=True, seen_by="owner", bookkeeping=True, remembers=hands)
    return Field("i2", (hands.shape[0], *hands.shape), memory)


def memories(state: type[Record]) -> dict[str, str]:
    """Return the name of the hands behind each field that `seen_in` declares."""
    return {
        name: hands
        for name, about in declarations(state).items()
        for hands, spec in state.fields.items()
        if about.remembers is spec
    }


@fast_kernel
def show_hand(hands: Array, seen: Array, owner: int, seat: int) -> None:
    """Let `seat` see the whole hand of `owner`."""
    for kind in range(len(hands[owner]) if seat != owner else 0):
        seen[seat, owner, kind] = hands[owner, kind]


@fast_kernel
def show_card(seen: Array, owner: int, seat: int, card: int) -> None:
    """Let `seat` see one card in the hand of `owner`. It may be one that the seat saw before."""
    if seat != owner:
        seen[seat, owner, card] = max(seen[seat, owner, card], 1)


@fast_kernel
def play_card(hands: Array, seen: Array, owner: int, card: int) -> None:
    """Take a card out of a hand, face up. Whoever knew of such a card there now knows one fewer."""
    hands[owner, card] -= 1
    for seat in range(len(seen)):
        seen[seat, owner, card] = max(seen[seat, owner, card] - 1, 0)


@fast_kernel
def forget_hand(seen: Array, owner: int) -> None:
    """Say that nobody knows this hand any more, as when it is discarded or loses a card unseen."""
    for seat in range(len(seen)):
        seen[seat, owner, :] = 0


@fast_kernel
def swap_hands(hands: Array, seen: Array, one: int, other: int) -> None:
    """Let two seats trade hands. Each knows what it gave, and the others follow what they knew."""
    _note_own_hand(hands, seen, one)
    _note_own_hand(hands, seen, other)
    swap_rows(hands[one], hands[other])
    for seat in range(len(seen)):
        swap_rows(seen[seat, one], seen[seat, other])
        seen[seat, seat, :] = 0


@fast_kernel
def pass_hands(hands: Array, seen: Array, players: int) -> None:
    """Pass each hand to the next seat. Each knows what it passed, and follows what it knew."""
    for seat in range(players):
        _note_own_hand(hands, seen, seat)
        pass_left(seen[seat], players)
        seen[seat, seat, :] = 0
    pass_left(hands, players)


@fast_kernel
def _note_own_hand(hands: Array, seen: Array, seat: int) -> None:
    for kind in range(len(hands[seat])):
        seen[seat, seat, kind] = hands[seat, kind]


def setting_aside(seen: str, hands: str, then: Any) -> Any:
    """Make the first step of a redeal: take the cards that the seat knows out of the hands."""

    @fast_kernel
    def set_aside(state: Any, rules: Any, seat: int, stream: Any) -> None:
        _add_known(state[hands], state[seen][seat], rules.players, -1)
        then(state, rules, seat, stream)

    return set_aside


def putting_back(seen: str, hands: str, then: Any) -> Any:
    """Make the step after the mixing: put those cards back, and blank the other seats' memories."""

    @fast_kernel
    def put_back(state: Any, rules: Any, seat: int, stream: Any) -> None:
        _add_known(state[hands], state[seen][seat], rules.players, 1)
        for other in range(rules.players):
            for owner in range(rules.players if other != seat else 0):
                state[seen][other, owner, :] = 0
        then(state, rules, seat, stream)

    return put_back


@fast_kernel
def _add_known(hands: Array, known: Array, players: int, sign: int) -> None:
    for owner in range(players):
        for kind in range(len(known[owner])):
            hands[owner, kind] += sign * known[owner, kind]


def memory_checker(state: type[Record]) -> Any:
    """Make a kernel that says whether every card that a seat remembers is really there."""
    check = _nothing_remembered
    for seen, hands in memories(state).items():
        check = _checking(seen, hands, check)
    return check


@fast_kernel
def _nothing_remembered(state: Any, players: int) -> bool:
    return True


def _checking(seen: str, hands: str, then: Any) -> Any:
    @fast_kernel
    def is_true(state: Any, players: int) -> bool:
        for seat in range(players):
            for owner in range(players):
                for kind in range(len(state[hands][owner])):
                    if not 0 <= state[seen][seat, owner, kind] <= state[hands][owner, kind]:
                        return False
        return bool(then(state, players))

    return is_true
