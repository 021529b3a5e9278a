"""A sheet's rows, as a game's function gets them."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self

from balance.errors import nearest


class Row(str):
    """One row of a sheet. It is equal to its name, and has an attribute for each column."""

    name: str
    _table: str
    _number: int

    def __getitem__(self, key: Any) -> Any:
        return vars(self)[key] if isinstance(key, str) else super().__getitem__(key)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(
            f"the row '{self}' is shared by all its copies and all games, so its {name} cannot "
            "change. Keep what changes in a dict or a class of your own"
        )

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class SheetRows(tuple[Row, ...]):
    """A sheet's rows in the order of its file. `rows["Smith"]` finds one by its name."""

    _by_name: dict[str, Row]

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self._by_name:
            raise LookupError(f"the sheet has no row '{key}'. {nearest(key, self._by_name)}")
        return self._by_name[key]


def sheet_rows(table: str, cells: Mapping[str, Mapping[str, Any]]) -> SheetRows:
    rows = SheetRows(map(Row, cells))
    for number, row in enumerate(rows):
        vars(row).update(cells[row], name=str(row), _table=table, _number=number)
    rows._by_name = {row: row for row in rows}
    return rows


def cells_of(row: Row) -> dict[str, Any]:
    return {key: value for key, value in vars(row).items() if key[0] != "_" and key != "name"}


def rows_in(option: Any) -> Sequence[Row]:
    """Return the rows that an option takes: itself, a tuple's first part, or a list's items."""
    if type(option) is Row:
        return (option,)
    if isinstance(option, tuple):
        return rows_in(option[0]) if option else ()
    return [item for item in option if type(item) is Row] if type(option) is list else ()
