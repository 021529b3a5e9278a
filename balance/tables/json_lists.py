"""JSON as tables: a list of rows, an object of such lists, or an object of named rows."""

import json
from collections import Counter
from typing import Any

from balance.errors import InputError
from balance.tables.entries import KEYS, MAX_COLUMNS, NESTED, Sheet


def json_sheets(text: str) -> list[Sheet]:
    try:  # numbers stay as they are written, like the cells of any other file
        as_text: Any = {"parse_int": str, "parse_float": str, "parse_constant": str}
        data = json.loads(text, object_pairs_hook=_object_without_duplicates, **as_text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply") from None
    if _is_table(data):
        return [_sheet("", data)]
    if isinstance(data, dict):
        if tables := {name: rows for name, rows in data.items() if rows and _is_table(rows)}:
            return [_sheet(name, rows) for name, rows in tables.items()]
        if _is_table(list(data.values())):
            return [_sheet("", [_row_with_name(name, row) for name, row in data.items()])]
    raise InputError('this JSON holds no table. Write [{"column": value, …}, …]')


def rows_in(data: Any, name: str) -> list[Any]:
    """Return the named sheet's rows, not copies of them, so that they can be changed."""
    return data if isinstance(data, list) else data[name] if name else list(data.values())


def _object_without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"a JSON object has the key '{key}' twice")
    return dict(pairs)


def _is_table(rows: Any) -> bool:
    return isinstance(rows, list) and {type(row) for row in rows} in (set(), {dict}, {list})


def _row_with_name(name: str, row: Any) -> Any:
    return {KEYS: name, **row} if isinstance(row, dict) else [name, *row]


def _sheet(name: str, rows: list[Any]) -> Sheet:
    sheet = Sheet(name, unit="entry")
    if rows and isinstance(rows[0], dict):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        if len(keys) > MAX_COLUMNS:
            raise InputError(f"its entries have more than the limit of {MAX_COLUMNS} keys")
        sheet.add(0, keys)
        rows = [[row.get(key) for key in keys] for row in rows]
    for number, row in enumerate(rows, 1):
        sheet.add(number, map(_cell, row))
    return sheet


def _cell(value: Any) -> Any:
    """A JSON value as a cell. A list of plain values is joined by spaces, as in other files."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value) or "-"
    return NESTED if isinstance(value, list | dict) else value
