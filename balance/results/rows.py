"""A run's games and seats as pandas tables, whole or in parts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from balance.errors import InputError, unknown
from balance.runs.manifest import CellInfo, Manifest, shown
from balance.runs.store import Store
from balance.study.flags import flag_value
from balance.words import listed

_OWN_COLUMNS = {
    "games": ("game", "deal", "finished", "end"),
    "seats": ("game", "deal", "seat", "bot", "score", "win", "rank"),
}


class ResultRows:
    """A run's stored games and seats, as pandas tables.

    Tables are read on first use. `read` and `parts` serve runs too large for memory.
    """

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def manifest(self) -> Manifest:
        return self.store.manifest

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game."""
        return self.read("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row per game and seat."""
        return self.read("seats")

    def read(
        self,
        table: str,
        columns: Sequence[str] | None = None,
        variant: str | None = None,
        players: int | None = None,
    ) -> pd.DataFrame:
        """Some columns of "games" or "seats", for all cells or some."""
        with self.store.reading():
            frames = list(self.parts(table, columns, variant, players))
        if not frames:
            return pd.DataFrame(columns=self._columns(table, columns))
        return pd.concat(frames, ignore_index=True)

    def parts(
        self,
        table: str,
        columns: Sequence[str] | None = None,
        variant: str | None = None,
        players: int | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Yield the rows of `read` in pieces of at most some tens of thousands of games."""
        wanted, cells = self._columns(table, columns), self._cells(variant, players)
        labels = self._labels(table)
        return (
            self._frame(
                cell, self.store.read(part, table, self._stored(table, wanted)), wanted, labels
            )
            for cell in cells
            for part in self.store.parts_of(cell.matchup)
        )

    def _cells(self, variant: str | None, players: int | None) -> list[CellInfo]:
        cells = self.manifest.cells
        if variant is not None and all(cell.variant != variant for cell in cells):
            raise unknown("variant", variant, {cell.variant: None for cell in cells})
        if players is not None and all(cell.players != players for cell in cells):
            counts = listed([str(count) for count in sorted({cell.players for cell in cells})])
            raise InputError(f"the run has no games of {players} players, only of {counts}")
        return [c for c in cells if variant in (None, c.variant) and players in (None, c.players)]

    def _swept(self, table: str) -> dict[str, str]:
        """The swept parameters by column. One that is named like a measure gets a prefix."""
        taken = {"variant", "players", *self._stored(table)}
        names = self.manifest.swept if table == "games" else []
        return {f"rules.{name}" if name in taken else name: name for name in names}

    def _stored(self, table: str, wanted: Sequence[str] | None = None) -> list[str]:
        measures = (measure.name for measure in self.manifest.game.measures_of(table))
        stored = list(dict.fromkeys([*_OWN_COLUMNS[table], *measures]))
        return stored if wanted is None else [name for name in stored if name in wanted] or ["game"]

    def _columns(self, table: str, wanted: Sequence[str] | None) -> list[str]:
        if table not in _OWN_COLUMNS:
            raise unknown("table", table, _OWN_COLUMNS)
        stored = self._stored(table)
        engine = stored.index("rounds") + 1 if table == "games" else len(stored)
        columns = ["variant", "players", *stored[:engine], *self._swept(table), *stored[engine:]]
        wanted = [wanted] if isinstance(wanted, str) else wanted
        for name in wanted or ():
            if name not in columns:
                raise unknown("column", name, columns)
        return list(wanted or columns)

    def _labels(self, table: str) -> dict[str, list[str]]:
        """The categories of each text column, alike in every part."""
        manifest = self.manifest
        return {
            "variant": list(dict.fromkeys(cell.variant for cell in manifest.cells)),
            "bot": list(manifest.bots),
            "end": [*manifest.game.endings, "capped"],
            **{m.name: m.labels for m in manifest.game.measures_of(table) if m.labels},
        }

    def _frame(
        self, cell: CellInfo, part: Any, columns: list[str], labels: dict[str, list[str]]
    ) -> pd.DataFrame:
        frame = part.to_pandas()
        codes = np.full(len(frame), labels["variant"].index(cell.variant))
        frame["variant"] = pd.Categorical.from_codes(codes, labels["variant"])
        frame["players"] = np.int32(cell.players)
        for column, name in self._swept("games").items():
            if column in columns and column not in frame:
                value = shown(cell.parameters[name])
                frame[column] = flag_value(value) if isinstance(value, list) else value
        for name in labels.keys() & set(frame.columns):
            frame[name] = frame[name].cat.set_categories(labels[name])
        return frame[columns]
