"""Which rows of a data file differ between two runs."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from balance.errors import InputError
from balance.runs.manifest import Manifest
from balance.tables import DataFile, grids, worksheet_names

_MOST_ROWS_TOLD = 8

Cells = tuple[str, ...]


def changed_rows(old: Manifest, new: Manifest) -> Iterator[str]:
    """Describe the rows that differ between the two baselines' data files.

    The order of the rows does not count.
    """
    for name, now in new.cells[0].parameters.items():
        then = old.cells[0].parameters.get(name)
        if isinstance(then, dict) and isinstance(now, dict) and then != now:
            with suppress(InputError, KeyError):  # the file is no table, or the manifest lacks it
                told = list(_differences(_rows(old, then), _rows(new, now)))
                yield from (f"in {name}, {text}" for text in told[:_MOST_ROWS_TOLD])
                if more := len(told[_MOST_ROWS_TOLD:]):
                    yield f"in {name}, {more:,} more rows differ"


def _rows(manifest: Manifest, stored: dict[str, Any]) -> Counter[Cells]:
    file = DataFile(
        stored["file"], manifest.data_files[stored["digest"]].to_bytes(), stored["sheet"]
    )
    readings = [[tuple(cells) for _, cells in grid] for grid in grids(file)]
    if worksheet_names(file):
        return Counter(chain(*readings))
    # A text file has a reading for each separator, and the right one splits it most.
    return Counter(max(readings, key=lambda rows: sum(map(len, rows)), default=[]))


def _differences(then: Counter[Cells], now: Counter[Cells]) -> Iterator[str]:
    """Describe the rows that are changed, gone or new.

    A row has changed if a new one starts like it, and shares at least half of its cells.
    """
    added = list((now - then).elements())
    for row in (then - now).elements():
        twin = max(added, key=lambda other: _shared(row, other), default=())
        if twin[:1] == row[:1] and 2 * _shared(row, twin) >= len(row):
            added.remove(twin)
            yield f"the row “{', '.join(row)}” became “{', '.join(twin)}”"
        else:
            yield f"the row “{', '.join(row)}” is gone"
    yield from (f"the row “{', '.join(row)}” is new" for row in added)


def _shared(one: Cells, other: Cells) -> int:
    return sum(a == b for a, b in zip(one, other, strict=False)) if one[:1] == other[:1] else 0
