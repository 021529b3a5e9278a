"""A board from its file: a row of letters for each row of cells.

Case does not matter. Blank lines, and lines that start with `#`, are skipped. Letters may be
separated by spaces, commas, semicolons or tabs. In a worksheet, green cells need their dot too.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from balance.errors import InputError, located
from balance.games.oregon.records import (
    GROUND,
    HARBOR,
    MAX_CELLS,
    MAX_SIDE,
    OFF_BOARD,
    SYMBOLS,
    TERRAIN_LETTERS,
    TERRAINS,
    WATER,
)
from balance.tables import DataFile, Grid, decode, grids, is_workbook, tidy
from balance.tables.columns import SHEET_ERROR
from balance.words import counted, few_of

# Steps (down, right) to a cell's neighbours. The first four share a side with it.
_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
_DELIMITER = re.compile("[,;\t]")
_LEGEND = ", ".join(f"'{a}' for {b}" for a, b in zip(TERRAIN_LETTERS, TERRAINS, strict=True))


@dataclass(frozen=True)
class Board:
    rows: tuple[str, ...]
    lines: tuple[int, int]  # the numbers of its first and last line in the file
    notices: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def cells(self) -> range:
        return range(self.width * len(self.rows))

    def terrain(self, cell: int) -> int:
        row, column = divmod(cell, self.width)
        return TERRAIN_LETTERS.index(self.rows[row][column])

    def symbols(self, cell: int) -> tuple[int, int]:
        """Return the symbols of the cell's row and of its column."""
        row, column = divmod(cell, self.width)
        return row * SYMBOLS // len(self.rows), column * SYMBOLS // self.width

    def name(self, cell: int) -> str:
        """Return a cell's name as in a spreadsheet: A1 is at the top left."""
        row, column = divmod(cell, self.width)
        return f"{ascii_uppercase[column]}{row + 1}"

    def neighbors(self, cell: int) -> list[int]:
        row, column = divmod(cell, self.width)
        return [
            cell + down * self.width + right
            if 0 <= row + down < len(self.rows) and 0 <= column + right < self.width
            else OFF_BOARD
            for down, right in _STEPS
        ]

    def sites(self, building: int) -> list[int]:
        ground = [cell for cell in self.cells if self.terrain(cell) == GROUND[building]]
        return [cell for cell in ground if building != HARBOR or self._is_by_water(cell)]

    def _is_by_water(self, cell: int) -> bool:
        return any(n != OFF_BOARD and self.terrain(n) == WATER for n in self.neighbors(cell))


@lru_cache(maxsize=32)
def read_board(file: DataFile) -> Board:
    with located(file.name):
        rows, commented_out = {}, []
        for line, cells in _worksheet(file) if is_workbook(file) else _text(file):
            text = "".join(cells).replace(" ", "")
            uncommented = set(text.lstrip("#").upper())
            if not text.startswith("#") or SHEET_ERROR.fullmatch(cells[0]):
                rows[line] = _letters(line, cells)
            elif uncommented and uncommented <= set(TERRAIN_LETTERS):
                commented_out.append(str(line))
        if not rows:
            raise InputError(f"it has no rows of cells. Write {_LEGEND}")
        _check_shape(rows)
    skipped = f"{file.name}: Skipped, as commented out: line {few_of(commented_out)}."
    return Board(tuple(rows.values()), (min(rows), max(rows)), (skipped,) if commented_out else ())


def _worksheet(file: DataFile) -> Grid:
    sheets = [sheet for sheet in grids(file) if sheet]
    if len(sheets) > 1:
        raise InputError(f"it has {len(sheets)} worksheets; name one, as in {file.name}#Board")
    return sheets[0] if sheets else []


def _text(file: DataFile) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(decode(file.content).split("\n"), 1):
        cells = [tidy(cell).strip('"') for cell in _DELIMITER.split(text.strip())]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _letters(line: int, cells: list[str]) -> str:
    if "" in cells:
        raise InputError(f"line {line}: cell {cells.index('') + 1} is empty. Write {_LEGEND}")
    # Editors turn three dots into an ellipsis, and NFKC turns it back.
    letters = unicodedata.normalize("NFKC", "".join(cells)).replace(" ", "")
    for column, letter in enumerate(letters, 1):
        if letter.upper() not in TERRAIN_LETTERS:
            raise InputError(
                f"line {line}: unknown letter '{letter}' in cell {column}. Write {_LEGEND}, and "
                "start a comment line with #"
            )
    return letters.upper()


def _check_shape(rows: dict[int, str]) -> None:
    width, height = Counter(map(len, rows.values())).most_common(1)[0][0], len(rows)
    usual = next(line for line, row in rows.items() if len(row) == width)
    for line, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"line {line}: this row has {counted(len(row), 'cell')}, but the one on line "
                f"{usual} has {width}"
            )
    size = (
        f"lines {min(rows)} to {max(rows)}: the board has {counted(width, 'column')} and "
        f"{counted(height, 'row')}"
    )
    if width % SYMBOLS or height % SYMBOLS:
        raise InputError(f"{size}, but each must divide into {SYMBOLS} equal bands")
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InputError(f"{size}, but the limits are {MAX_SIDE} a side and {MAX_CELLS} cells")
