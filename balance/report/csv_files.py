"""Tables as CSV."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from balance.analysis.estimates import SUMMARY_COLUMNS, summary_table
from balance.system.cores import on_all_cores
from balance.views import RunView

_CELLS_AT_A_TIME = 25
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: pd.DataFrame) -> bytes:
    return _header(table.columns) + _rows(table)


def summary_csv(view: RunView) -> Iterator[bytes]:
    """Write the summary a few cells at a time, since a large sweep has millions of rows."""
    cells = [*view.cells, *view.added]
    pieces = [cells[at : at + _CELLS_AT_A_TIME] for at in range(0, len(cells), _CELLS_AT_A_TIME)]
    yield _header(SUMMARY_COLUMNS)
    yield from on_all_cores(lambda some: _rows(summary_table(RunView(some))), pieces)


def _header(columns: Iterable[str]) -> bytes:
    return f"{','.join(columns)}\n".encode("utf-8-sig")  # Excel needs the mark


def _rows(table: pd.DataFrame) -> bytes:
    texts = table.select_dtypes(exclude=["number", "bool"]).columns
    cells = {name: table[name].astype("category").map(_guarded) for name in texts}
    cells |= {name: _written(table[name]) for name in table.select_dtypes("float").columns}
    return table.assign(**cells).to_csv(index=False, header=False, lineterminator="\n").encode()


def _guarded(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a text cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _written(numbers: "pd.Series[float]") -> Any:
    """Turn numbers into text with Arrow, which is several times as fast at that as pandas."""
    texts = pa.array(numbers).cast(pa.string())
    is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))  # it would be read as an integer
    with_point = pc.if_else(is_whole, pc.binary_join_element_wise(texts, ".0", ""), texts)
    return with_point.to_numpy(zero_copy_only=False)
