"""What a state says about its fields: whose they are, and who sees them.

A field that says nothing is one for the whole table, and everyone sees it.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from balance.engine.authoring.records import Field, Record, ints

MAX_SEATS = 8

SeenBy = Literal["everyone", "owner", "nobody"]


@dataclass(frozen=True)
class Declared:
    per_seat: bool = False  # the field's first index is a seat
    seen_by: SeenBy = "everyone"
    holds_seat: bool = False  # each number in it is a seat, or NOBODY
    bookkeeping: bool = False
    components: Any = None  # the Components that it holds
    is_pile: bool = False  # the field counts each kind. Otherwise each number names one component
    personal: bool = False  # a hidden pile whose cards never go to another seat unseen
    remembers: Any = None  # the pile of which it holds what each seat has seen

    def __post_init__(self) -> None:
        if self.seen_by not in get_args(SeenBy):
            raise ValueError(f"seen_by must be one of {', '.join(get_args(SeenBy))}")
        if not self.per_seat and (self.seen_by == "owner" or self.personal):
            raise ValueError("a pile without per_seat=True has no owner")

    @property
    def is_hidden(self) -> bool:
        return self.seen_by != "everyone"


def declared(spec: Field) -> Declared:
    return spec.about if isinstance(spec.about, Declared) else Declared()


def declarations(state: type[Record]) -> dict[str, Declared]:
    return {name: declared(spec) for name, spec in state.fields.items()}


def per_seat(spec: Any = None, *, seen_by: SeenBy = "everyone") -> Any:
    """Declare a whole number for each seat, or the field `spec`, whose first index is a seat."""
    return _saying(spec or ints(MAX_SEATS), per_seat=True, seen_by=seen_by)


def seat_axis_advice(shape: tuple[int, ...]) -> str:
    """Tell an author who expected `per_seat` to add an axis how to declare the field."""
    sizes = ", ".join(map(str, (MAX_SEATS, *shape)))
    return f"per_seat adds no axis, so if each seat has such a row, write per_seat(ints({sizes}))"


def hidden(spec: Any = None) -> Any:
    """Declare a field that no seat sees. The game's `redeal` must draw it afresh."""
    return _saying(spec, seen_by="nobody")


def seat_number(spec: Any = None) -> Any:
    """Declare a field that holds seats, or NOBODY, such as the owner of each space."""
    return _saying(spec, holds_seat=True)


def bookkeeping(spec: Any = None) -> Any:
    """Declare scratch space, a cache or a count for the measures.

    It is neither observed nor narrated.
    """
    return _saying(spec, bookkeeping=True)


def _saying(spec: Field | None, **what: Any) -> Field:
    spec = spec or Field()
    return replace(spec, about=replace(declared(spec), **what))
