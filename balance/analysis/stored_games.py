"""A cell's stored games as rows, with any column that a user can name, and conditions on them."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from balance.analysis.conditions import OPERATORS, Comparison, Condition
from balance.engine.authoring.measures import HOLDING_BITS
from balance.errors import InputError, unknown
from balance.runs.manifest import CellInfo, HoldingInfo, Manifest, shown
from balance.runs.parts import Part
from balance.runs.store import Store
from balance.study.flags import flag_value
from balance.study.playtests import NOBODY_WINS, SHARED
from balance.tables.columns import NO_WORDS, YES_WORDS
from balance.tables.names import find_row


@dataclass(frozen=True)
class Field:
    """A column that can be named."""

    level: Literal["cell", "games", "seats"]
    kind: Literal["number", "flag", "label", "holding"]
    labels: Sequence[str] = ()


def fields_of(manifest: Manifest, cell: CellInfo, has_minutes: bool = False) -> dict[str, Field]:
    game, matchup, number = manifest.game, manifest.matchups[cell.matchup], Field("games", "number")
    seats = [str(seat + 1) for seat in range(max(other.players for other in manifest.cells))]
    variants = list(dict.fromkeys(other.variant for other in manifest.cells))
    fields = {"variant": Field("cell", "label", variants), "players": Field("cell", "number")}
    for name in manifest.swept:
        values = [shown(other.parameters[name]) for other in manifest.cells]
        is_number = all(type(value) in (int, float) for value in values)
        labels = list(dict.fromkeys(map(flag_value, values)))
        fields[name] = Field("cell", "number") if is_number else Field("cell", "label", labels)
    fields |= {"game": number, "deal": number, "top_score": number}
    fields |= {"minutes": number} if has_minutes else {}
    fields["finished"] = Field("games", "flag")
    fields["end"] = Field("games", "label", [*game.endings, "capped"])
    if game.outcome == "cooperative":
        fields["success"] = Field("games", "flag")
    else:
        fields["winner"] = Field("games", "label", [*seats, SHARED, NOBODY_WINS])
    fields |= dict.fromkeys(("seat", "win", "rank"), Field("seats", "number"))
    fields["bot"] = Field("seats", "label", list(manifest.bots))
    for measure in game.measures:
        kind: Any = measure.kind if measure.kind in ("flag", "label") else "number"
        fields[measure.name] = Field(measure.table, kind, measure.labels)
    for holding in game.holdings:
        fields[holding.name] = Field("seats", "holding", matchup.members.get(holding.of, []))
    return fields


class StoredGames:
    """One cell's stored games, as pandas frames.

    Its frames have a row for each game, or for each seat if any name is about seats.
    """

    def __init__(
        self, store: Store, cell: CellInfo, names: Iterable[str], pace: float | None = None
    ) -> None:
        self._store, self._cell, self._pace = store, cell, pace
        self.fields = fields_of(store.manifest, cell, bool(pace))
        self.names = list(dict.fromkeys(["game", "deal", "finished", *names]))
        for name in self.names:
            if name not in self.fields:
                raise unknown("measure", name, self.fields)
        self.is_by_seat = any(self.fields[name].level == "seats" for name in self.names)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return map(self._frame, self._store.parts_of(self._cell.matchup))

    def having(self, frame: pd.DataFrame, holding: str, member: int) -> Any:
        """Return which rows of a frame have this component."""
        words = frame[f"{holding}.{member // HOLDING_BITS}"].to_numpy()
        return (words >> np.uint64(member % HOLDING_BITS)) & np.uint64(1) == 1

    def meeting(self, frame: pd.DataFrame, conditions: Iterable[Condition]) -> pd.DataFrame:
        for choices in conditions:
            tests = [np.all([self._test(frame, one) for one in some], axis=0) for some in choices]
            frame = frame[np.any(tests, axis=0)]
        return frame

    def _test(self, frame: pd.DataFrame, comparison: Comparison) -> Any:
        """Return which rows meet a comparison. A missing value meets none."""
        name, text, compare = comparison.name, comparison.value, OPERATORS[comparison.operator]
        field = self.fields[name]
        if field.kind != "number" and compare not in (operator.eq, operator.ne):
            raise InputError(f"{name} is no number, so it takes = or !=")
        if field.kind == "holding":
            member = field.labels.index(find_row(text, field.labels, "component"))
            return compare(self.having(frame, name, member), True)
        if field.kind == "label":
            value: Any = find_row(text, field.labels, f"value of {name}")
        elif text in self.names and self.fields[text].kind == field.kind:
            value = frame[text]
        else:
            value = _flag(name, text) if field.kind == "flag" else _number(name, text)
        return (compare(frame[name], value) & frame[name].notna()).to_numpy(bool)

    def _frame(self, part: Part) -> pd.DataFrame:
        repeats = self._cell.players if self.is_by_seat else 1
        columns: dict[str, Any] = {}
        for name in self.names:
            field = self.fields[name]
            if field.kind == "holding":
                words = self._holding(name).columns(
                    self._store.manifest.matchups[self._cell.matchup]
                )
                columns |= {word: self._read(part, "seats", word) for word in words}
            elif field.level == "cell":
                columns[name] = self._of_the_cell(name)
            elif field.level == "games":
                columns[name] = np.repeat(self._of_games(part, name), repeats)
            else:
                columns[name] = self._read(part, "seats", name)
        return pd.DataFrame(columns)

    def _holding(self, name: str) -> HoldingInfo:
        return next(found for found in self._store.manifest.game.holdings if found.name == name)

    def _read(self, part: Part, table: str, name: str) -> Any:
        return self._store.read(part, table, [name])[0].to_pandas().to_numpy()

    def _of_the_cell(self, name: str) -> Any:
        if name in ("variant", "players"):
            return getattr(self._cell, name)
        value = shown(self._cell.parameters[name])
        return value if self.fields[name].kind == "number" else flag_value(value)

    def _of_games(self, part: Part, name: str) -> Any:
        measures = {measure.name for measure in self._store.manifest.game.measures}
        if name in measures or name in ("game", "deal", "finished", "end"):
            return self._read(part, "games", name)
        if name == "minutes":
            return self._read(part, "games", "turns") * self._pace
        column = "score" if name == "top_score" else "win"
        by_seat = self._read(part, "seats", column).reshape(-1, self._cell.players)
        if name == "top_score":
            return by_seat.max(axis=1)
        winners = (by_seat > 0).sum(axis=1)
        if name == "success":
            return winners > 0
        alone = (by_seat.argmax(axis=1) + 1).astype(str)
        return np.select([winners == 0, winners > 1], [NOBODY_WINS, SHARED], alone)


def names_in(conditions: Iterable[Condition], fields: dict[str, Field]) -> list[str]:
    """List the columns that the conditions read."""
    comparisons = [one for choices in conditions for some in choices for one in some]
    return [one.name for one in comparisons] + [c.value for c in comparisons if c.value in fields]


def _flag(name: str, text: str) -> bool:
    if text.casefold() not in {*YES_WORDS, *NO_WORDS, "0", "1"}:
        raise InputError(f"{name} is true or false, not '{text}'")
    return text.casefold() in {*YES_WORDS, "1"}


def _number(name: str, text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise InputError(f"{name} is a number, so it cannot be compared with '{text}'") from None
