"""Users' data files: kept as bytes, and read as tables however they were saved."""

from balance.tables.cells import Grid, grids, is_workbook, tidy, worksheet_names
from balance.tables.files import DataFile, decode, read_bytes
from balance.tables.reader import Column, Row, Spellings, Table, read_table

__all__ = [
    "Column",
    "DataFile",
    "Grid",
    "Row",
    "Spellings",
    "Table",
    "decode",
    "grids",
    "is_workbook",
    "read_bytes",
    "read_table",
    "tidy",
    "worksheet_names",
]
