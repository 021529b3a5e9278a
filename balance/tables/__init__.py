"""Users' data files: kept as bytes, and read as tables however they were saved."""

from balance.tables.files import DataFile, decode, read_bytes
from balance.tables.reader import Column, Row, Spellings, Table, read_table

__all__ = ["Column", "DataFile", "Row", "Spellings", "Table", "decode", "read_bytes", "read_table"]
