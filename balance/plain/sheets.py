"""A `Sheet` as a table of components, whose columns and their types come from the file."""

import keyword
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.engine.authoring.component_files import read_components
from balance.engine.authoring.component_sheets import name_headings
from balance.engine.authoring.components import MOST_ROOM, Components, column
from balance.errors import InputError, located, unknown
from balance.tables import Column, DataFile, read_table, worksheet_names
from balance.tables.columns import NO_WORDS, YES_WORDS, heading_key, number_in
from balance.tables.entries import KEYS
from balance.tables.formats import sheets_of
from balance.words import capital, spaced

_HEADER_WITHIN = 30  # rows
_SWITCH_WORDS = {*YES_WORDS, *NO_WORDS, "x"}
_IF_EMPTY = {int: 0, float: 0.0, bool: False, str: ""}
_COPIES = "copies"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def components_of(table: str, file: DataFile, types: Mapping[str, type]) -> tuple[Any, DataFile]:
    """Return the table's class, and the file with the worksheet and headings that it needs."""
    file = _with_its_worksheet(table, file)
    with located(file.name):
        headings = _attributes(_header(file))
        for name in types.keys() - headings.keys():
            raise unknown("column", name, headings)
    twins = Counter(map(heading_key, headings.values()))
    file = _naming(file, {n: h for n, h in headings.items() if twins[heading_key(h)] > 1})
    rows = read_table(file, [Column(name, required=False) for name in headings]).rows
    cells = {name: [row[name] for row in rows if row[name]] for name in headings}
    if name_column := _name_column(table, file, cells):
        del cells[name_column]
        if heading_key(name_column) not in _usual_name_headings(table):
            file = _naming(file, {"name": headings[name_column]})
    for name in cells.keys() - types.keys():
        _refuse_thousands(file, name, cells[name])
    kinds = {name: types.get(name) or _type_of(own) for name, own in cells.items()}
    components = _class_with(table, kinds)
    try:
        read_components(components, file)
    except InputError as error:
        if found := re.search(r"'(\w+)' must be a number", str(error)):
            way_out = f'If the column is text, write Sheet("{file.path}", {found[1]}=str)'
            raise InputError(f"{error}. {way_out}") from None
        raise
    return components, file


def _with_its_worksheet(table: str, file: DataFile) -> DataFile:
    """Among several worksheets, take the one that is named like the keyword."""
    names = worksheet_names(file)
    if len(names) < 2:
        return file
    for name in (name for name in names if heading_key(name) == heading_key(table)):
        return file.with_sheet(name)
    raise InputError(f"{file.name} has several worksheets; name one, as in {file.path}#{names[0]}")


def _header(file: DataFile) -> list[str]:
    """Return the first row without numbers that is about as wide as the rows below it."""
    found: list[tuple[bool, int, int, list[str]]] = []
    for sheet in sheets_of(file):
        top = [cells for _, cells in sheet.grid[:_HEADER_WITHIN]]
        widest = max((sum(map(bool, cells)) for cells in top), default=0)
        for at, cells in enumerate(top):
            filled = [cell for cell in cells if cell]
            is_comment = filled[0].startswith(("# ", "//")) or filled[0].startswith("##")
            if 2 * len(filled) > widest and not is_comment:
                fitting = sum(1 < len(row) <= len(cells) for row in top[at:])
                found.append((not sheet.fault, fitting, len(filled), filled))
                break
    if not found:
        raise InputError("the file is empty")
    header = max(found, key=lambda one: one[:3])[3]
    if sum(number_in(cell) is not None for cell in header[1:]) * 2 >= max(1, len(header) - 1):
        raise InputError(f"its first row ({', '.join(header)}) is no header; add one")
    return header


def _attributes(header: Sequence[str]) -> dict[str, str]:
    """Return each heading by its attribute's name: `Victory Points (VP)` is `victory_points`."""
    keys, found = Counter(map(heading_key, header)), dict[str, str]()
    for heading in header:
        is_alone = keys[heading_key(heading)] == 1
        words = re.sub(r"(?<=.)[(\[].*[)\]]", "", heading) if is_alone else heading
        name = "_".join(re.findall(r"[^\W_]+", words)).casefold() or heading
        name = "name" if heading == KEYS else f"{name}_" if keyword.iskeyword(name) else name
        if name in found and KEYS not in (heading, found[name]):
            raise InputError(f"two columns are headed '{heading}'")
        found[name] = "name" if heading == KEYS else heading
    return found


def _naming(file: DataFile, headings: Mapping[str, str]) -> DataFile:
    new = (f"#{name}={heading}" for name, heading in headings.items() if name not in file.headings)
    return replace(file, name=file.name + "".join(new))


def _usual_name_headings(table: str) -> list[str]:
    return [*map(heading_key, ["name", *name_headings(table)])]


def _name_column(table: str, file: DataFile, cells: Mapping[str, Sequence[str]]) -> str:
    """Return the column that names the rows: by its heading, or the first of distinct texts."""
    by_key = {heading_key(name): name for name in cells}
    for key in _usual_name_headings(table):
        if key in by_key:
            return by_key[key]
    texts = [name for name, own in cells.items() if own and _type_of(own) is str]
    distinct = [name for name in texts if len(set(cells[name])) == len(cells[name])]
    if not (distinct or (texts and _COPIES in cells)):
        raise InputError(f"{file.name}: no column gives each row a name; add one headed 'name'")
    return (distinct or texts)[0]


def _type_of(cells: Sequence[str]) -> type:
    """Return a column's type. One of mostly numbers is numeric, so that a slip is refused."""
    numbers = [number for number in map(number_in, cells) if number is not None]
    if 2 * len(numbers) >= len(cells):
        return int if all(number.is_integer() for number in numbers) else float
    return bool if all(cell.casefold() in _SWITCH_WORDS for cell in cells) else str


def _refuse_thousands(file: DataFile, name: str, cells: Sequence[str]) -> None:
    """Refuse `1,500` among whole numbers, since nothing says whether it has a fraction."""
    doubtful = list(filter(_THOUSANDS.fullmatch, cells))
    others = [cell for cell in cells if cell not in doubtful]
    if doubtful and others and _type_of(others) is int:
        raise InputError(
            f"{file.name}: '{doubtful[0]}' under {name} could be a fraction or thousands. Write "
            f'thousands plainly; for fractions, write Sheet("{file.path}", {name}=float)'
        )


def _class_with(table: str, kinds: Mapping[str, type]) -> Any:
    components: Any = type(capital(table), (Components,), {}, room=MOST_ROOM, members=table)
    components.table = table
    for name, kind in kinds.items():  # no kernel reads these, so they may have any name
        about = capital(spaced(name))
        if name == _COPIES and kind is int:
            components.fields[name] = column(about, low=0, high=10_000)
        else:
            components.fields[name] = column(about, _IF_EMPTY[kind], kind=kind)
    return components
