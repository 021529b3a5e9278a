"""Gives the rows of a sheet their numbers, so that sorting the sheet never changes the game."""

from collections.abc import Sequence
from typing import Any

from balance.engine.authoring.component_sheets import Cells, read_sheet
from balance.engine.authoring.components import copies_column
from balance.tables import DataFile
from balance.tables.names import row_key
from balance.words import few_of, natural_key


def in_order(components: Any, file: DataFile) -> tuple[Cells, list[str]]:
    """Return the file's rows in the order in which kernels number them, and notices."""
    rows = read_sheet(components, file).cells
    if components.row_order is not None:
        return _by_name(rows, components.row_order), []
    if not components.own_sheets or file in components.own_sheets:
        return rows, []
    keys = set(map(row_key, rows))
    own_sheets = (read_sheet(components, own).cells for own in components.own_sheets)
    closest = max(own_sheets, key=lambda own: len(keys & set(map(row_key, own))))
    return _like_own_sheet(rows, closest, copies_column(components))


def _by_name(rows: Cells, first: Sequence[str]) -> Cells:
    places = {row_key(name): place for place, name in enumerate(first)}

    def rank(name: str) -> tuple[int, str, str]:
        return places.get(row_key(name), len(first)), natural_key(row_key(name)), name

    return {name: rows[name] for name in sorted(rows, key=rank)}


def _like_own_sheet(rows: Cells, own: Cells, copies: str) -> tuple[Cells, list[str]]:
    """Order a user's rows like those of the game's own sheet.

    Each row keeps the number that it has in the game's own sheet, since kernels may rely on it.

    New rows take the places of missing ones, as renamed rows should, and then follow at the end.
    A place that is still empty keeps the game's own row, without any copies.
    """
    names, own_keys = {row_key(name): name for name in rows}, set(map(row_key, own))
    new = [name for key, name in names.items() if key not in own_keys]
    if len(new) == len(rows):
        return rows, ["No row is named as in the game's own sheet, so their order is the file's."]
    ordered: dict[str, Any] = {}
    waiting, replaced, missing = set(rows), [], []
    for name in own:
        standing_in = names.get(row_key(name)) or (new.pop(0) if new else None)
        if standing_in:
            ordered[standing_in] = rows[standing_in]
            waiting.remove(standing_in)
            if row_key(standing_in) != row_key(name):
                replaced.append(f"'{standing_in}' of '{name}'")
        elif waiting:
            missing.append(f"'{name}'")
            if copies:
                ordered[name] = {**own[name], copies: 0}
    ordered |= _by_name({name: rows[name] for name in new}, ())
    notices = []
    if replaced:
        notices.append(f"New rows take the places of the game's own: {few_of(replaced)}.")
    if missing and copies:
        notices.append(f"It lacks {few_of(missing)}, which the game keeps with no copies.")
    elif missing:
        notices.append(
            f"It lacks {few_of(missing)}, so later rows move up. That changes the rules of a game "
            "whose kernels know rows by fixed numbers, and not by row(NAME)."
        )
    return ordered, notices
