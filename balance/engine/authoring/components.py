"""A game's cards, tiles or tickets: a table with a row for each kind, and the piles they lie in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from balance.engine.authoring.base import BaseRules, member_names
from balance.engine.authoring.parameter_info import ASSUMED, About, ParameterInfo
from balance.engine.authoring.records import Field, Record
from balance.engine.authoring.visibility import MAX_SEATS, Declared, SeenBy
from balance.tables import DataFile
from balance.tables.names import row_key

MOST_ROOM = 1024

_LARGEST = 1_000_000  # the largest number in a cell, where its column gives no range
_ELEMENTS = {int: "i4", float: "f8", bool: "u1", str: "i4"}


@dataclass(frozen=True)
class ColumnInfo:
    cell: ParameterInfo  # what each cell may hold. Without a default, none may be empty
    aliases: str
    counts_copies: bool | None = None  # None leaves that to the column's name
    synonyms: tuple[tuple[str, str], ...] = ()  # pairs of a sheet's word and the choice it means

    def meaning_of(self, value: Any) -> Any:
        """Return the choice that a sheet's word stands for, or else the value itself."""
        meant = (choice for word, choice in self.synonyms if row_key(word) == row_key(str(value)))
        return next(meant, value)


@dataclass(frozen=True)
class NamedRow:
    name: str


def column(
    description: str,
    default: Any = None,
    *,
    kind: type = int,
    low: float = -_LARGEST,
    high: float = _LARGEST,
    choices: tuple[str, ...] = (),
    aliases: str = "",
    counts_copies: bool | None = None,
    synonyms: Mapping[str, str] | None = None,
) -> Any:
    """Declare a column of a table.

    With a default, a cell may be empty and the column may be missing.

    kind:    int, float, bool or str. A kernel gets a text as a number: its place in `choices`, or
             else among the column's texts in the order of the rows. An empty one is NOTHING.
    aliases: other headings, with commas between them.
    counts_copies: whether it says how many copies of the row the game has. A column that is called
             `copies` does. Then a sheet may have a row for each copy, and `setup` may deal no more.
    synonyms: other words that a sheet may use for the `choices`, as in {"victory": "estate"}.
    """
    kind = str if choices else kind
    if kind not in _ELEMENTS:
        raise ValueError("a column's kind must be int, float, bool or str")
    about = About(ASSUMED, low, high, choices, per_seat=False)
    if kind not in (int, float):
        about = replace(about, low=None, high=None)
    other_words = tuple((synonyms or {}).items())
    cell = ParameterInfo("", kind, default, description, about)
    return Field(_ELEMENTS[kind], about=ColumnInfo(cell, aliases, counts_copies, other_words))


def row(name: str) -> Any:
    """Declare a field that holds the number of the table's row with this name.

    Each sheet must have it.

    With `guard: int = row("Guard")` in the class, a kernel writes `card == rules.cards.guard`.
    """
    return Field("i4", about=NamedRow(name))


class Components(Record):
    """Base of a table of components. As a field of the rules, it has an array for each column.

    class Cards(Components, room=40):
        cost: Array = column("Coins to pay for it", low=0, high=20)

    room:    the most rows that it can have. Piles are this long.
    names:   the kinds, where the rules fix them and no file is read.
    order:   the names of the rows that are numbered first, if a sheet has them. The others follow
             by name, so that no sorting of a sheet changes a game. Without it, the game's own
             sheet gives the order.
    members: its key in `Setup.members`, if that is not the table's name.

    Without `order`, sorting the game's own sheet changes the deals. A new row in another sheet
    takes the place of a missing one, or else follows at the end. A row that is still missing stays
    with no copies, or in a table without copies the later rows move up. A notice says which.
    """

    table: ClassVar[str] = ""  # the class's name in snake case
    room: ClassVar[int] = 0
    fixed_names: ClassVar[tuple[str, ...]] = ()
    members: ClassVar[str] = ""
    row_order: ClassVar[tuple[str, ...] | None] = None
    own_sheets: ClassVar[list[DataFile]] = []  # the defaults of the parameters that name its file

    kinds: int  # the rows in use

    def __init_subclass__(
        cls,
        room: int = 64,
        names: Sequence[str] = (),
        members: str = "",
        order: Sequence[str] | None = None,
    ) -> None:
        cls.table = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", cls.__name__).lower()
        cls.room, cls.fixed_names = len(names) or room, tuple(names)
        cls.members = members or cls.table
        cls.row_order, cls.own_sheets = None if order is None else tuple(order), []
        if not 1 <= cls.room <= MOST_ROOM:
            raise ValueError(f"{cls.__name__} needs room for 1 to {MOST_ROOM:,} rows")
        for name, spec in list(vars(cls).items()):
            if isinstance(spec, Field) and isinstance(spec.about, ColumnInfo):
                if name == "name" or name in vars(Components) or name in Components.fields:
                    raise ValueError(f"{cls.__name__} cannot have a column called '{name}'")
                setattr(cls, name, Field(spec.element, (cls.room,), spec.about))
        super().__init_subclass__()


def columns_of(components: type[Components]) -> dict[str, ColumnInfo]:
    fields = components.fields.items()
    return {name: spec.about for name, spec in fields if isinstance(spec.about, ColumnInfo)}


def named_rows(components: type[Components]) -> dict[str, str]:
    """Return the name of the row behind each field that `row` declares."""
    fields = components.fields.items()
    return {name: spec.about.name for name, spec in fields if isinstance(spec.about, NamedRow)}


def copies_column(components: type[Components]) -> str:
    """Return the name of the column that counts each row's copies, or "" if there is none."""
    for name, about in columns_of(components).items():
        counts = name == "copies" if about.counts_copies is None else about.counts_copies
        if counts and about.cell.annotation is int:
            return name
    return ""


def number_columns(components: type[Components]) -> list[str]:
    columns = columns_of(components).items()
    return [name for name, about in columns if about.cell.annotation in (int, float)]


def names_of(components: type[Components], rules: BaseRules) -> Sequence[str]:
    """Return each kind's name under these rules, by its number. Kernels cannot call this."""
    return components.fixed_names or member_names(rules).get(components.members, ())


def pile(
    components: type[Components],
    *,
    per_seat: bool = False,
    seen_by: SeenBy = "everyone",
    personal: bool = False,
    seats: int = MAX_SEATS,
    element: str = "i4",
) -> Any:
    """Declare a field of the state with a count for each kind.

    Everyone sees how many cards it holds.

    personal: for a seat's own deck and hand. What is hidden in them stays with that seat.
    seats, element: to make the field smaller.
    """
    shape = (seats, components.room) if per_seat else (components.room,)
    about = Declared(per_seat, seen_by, components=components, is_pile=True, personal=personal)
    return Field(element, shape, about)


def slots(components: type[Components], count: int, *, element: str = "i4") -> Any:
    """Declare a row of components that lie face up. Each slot holds a kind, or NOTHING."""
    return Field(element, (count,), Declared(components=components))
