"""Tables as CSV."""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: pd.DataFrame) -> bytes:
    return b"".join(csv_pieces([table]))


def csv_pieces(tables: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """One file of tables that have the same columns."""
    yield codecs.BOM_UTF8  # for Excel
    for number, table in enumerate(tables):
        texts = table.select_dtypes(exclude=["number", "bool"]).columns
        cells = {name: table[name].astype("category").map(_guarded) for name in texts}
        cells |= {name: _written(table[name]) for name in table.select_dtypes("float").columns}
        text = table.assign(**cells).to_csv(index=False, header=not number, lineterminator="\n")
        yield text.encode()


def _guarded(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a text cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _written(numbers: "pd.Series[float]") -> Any:
    """Arrow writes a number several times as fast as pandas does."""
    return pa.array(numbers).cast(pa.string()).to_numpy(zero_copy_only=False)
