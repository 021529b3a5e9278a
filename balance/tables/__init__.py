"""Users' data files: kept as bytes, and read as tables however they were saved."""

from balance.tables.columns import Column, Row
from balance.tables.entries import Grid, tidy
from balance.tables.files import DataFile, decode, read_bytes
from balance.tables.formats import grids, is_workbook, worksheet_names
from balance.tables.names import Spellings, find_row
from balance.tables.reader import Table, read_table

__all__ = [
    "Column",
    "DataFile",
    "Grid",
    "Row",
    "Spellings",
    "Table",
    "decode",
    "find_row",
    "grids",
    "is_workbook",
    "read_bytes",
    "read_table",
    "tidy",
    "worksheet_names",
]
