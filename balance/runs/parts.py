"""A part: some consecutive deals of one matchup, as three Parquet files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from balance.engine.authoring.measures import MISSING, WHOLE_WIN
from balance.engine.authoring.records import Array
from balance.engine.playing.base import BaseBatch
from balance.runs.describing import describe_game
from balance.runs.jobs import Recorded, Recording
from balance.runs.manifest import GameInfo, Matchup, MeasureInfo
from balance.runs.stored_keys import stored_as

TABLES = ("games", "seats", "tallies")
WIDER = "game"  # beside the tables: the description of a game that has gained measures

_COUNTING_COLUMNS = ("game", "deal")
_TYPES = {"flag": pa.bool_(), "count": pa.int64(), "real": pa.float64()}
_TYPES["label"] = pa.dictionary(pa.int32(), pa.string())


@dataclass(frozen=True, order=True)
class Part:
    matchup: Annotated[int, stored_as("play")]
    first_deal: int
    deals: int

    @property
    def span(self) -> range:
        return range(self.first_deal, self.first_deal + self.deals)

    def as_stored(self) -> dict[str, int]:
        """Return the part as the ledger lists it."""
        return {"play": self.matchup, "first_deal": self.first_deal, "deals": self.deals}

    def file(self, table: str) -> str:
        return f"parts/{table}/{self.matchup:04}-{self.first_deal:010}.parquet"


@dataclass(frozen=True)
class EveryGame(Recording):
    """Records a row for every game and every seat, and the tallies."""

    game: GameInfo
    matchup: Matchup

    def encode(self, batch: BaseBatch) -> Recorded:
        if not batch.wider_game:
            return encode(batch, self.game, self.matchup)
        game = describe_game(batch.wider_game)
        return {**encode(batch, game, self.matchup), WIDER: game.model_dump_json().encode()}


def encode(batch: BaseBatch, game: GameInfo, matchup: Matchup) -> dict[str, bytes]:
    """Encode the whole deals of a batch as the bytes of each table's file."""
    games, seats, seatings = batch.games, batch.seats.reshape(-1), len(matchup.seatings)
    numbers = batch.job.first_deal * seatings + np.arange(len(games))
    by_seat = np.repeat(numbers, matchup.players)
    places = {bot: place for place, bot in enumerate(matchup.bots)}
    bots = np.array([[places[bot] for bot in seating] for seating in matchup.seatings])
    tables = {
        "games": {
            "game": numbers,
            "deal": numbers // seatings,
            "finished": games["finished"],
            "end": _labelled(games["end"] % (len(game.endings) + 1), [*game.endings, "capped"]),
            **{m.name: _column(games[m.name], m) for m in game.measures_of("games")},
        },
        "seats": {
            "game": by_seat,
            "deal": by_seat // seatings,
            "seat": np.tile(np.arange(1, matchup.players + 1, dtype="i4"), len(games)),
            "bot": _labelled(np.tile(bots.reshape(-1), batch.job.done), matchup.bots),
            "score": seats["score"],
            "win": seats["win"] / WHOLE_WIN,
            "rank": seats["rank"],
            **{m.name: _column(seats[m.name], m) for m in game.measures_of("seats")},
            **{
                column: np.ascontiguousarray(seats[holding.name][:, word])
                for holding in game.holdings
                for word, column in enumerate(holding.columns(matchup))
            },
        },
        "tallies": _tallies(batch.tallies, game, matchup),
    }
    return {name: _parquet(pa.table(columns)) for name, columns in tables.items()}


def decode(content: bytes, game: GameInfo, table: str, columns: Sequence[str] | None = None) -> Any:
    """Read a table. A measure that the game has gained since is added, as not noted."""
    stored = pq.ParquetFile(pa.BufferReader(content)).read(columns, use_threads=False)
    if not game.has_open_measures:
        return stored
    found = {name: stored[name] for name in stored.column_names}
    for measure in (m for m in game.measures_of(table) if columns is None or m.name in columns):
        kind, rows = _TYPES[measure.kind], rows_in(content)
        if measure.name not in found:
            found[measure.name] = (
                pa.repeat(False, rows) if measure.kind == "flag" else pa.nulls(rows, kind)
            )
        elif found[measure.name].type == pa.bool_() or measure.kind == "real":
            found[measure.name] = found[measure.name].cast(kind)
    return pa.table({name: found[name] for name in columns or found})


def rows_in(content: bytes) -> int:
    return pq.read_metadata(pa.BufferReader(content)).num_rows


def _labelled(codes: Array, labels: Sequence[str]) -> Any:
    """Return the codes as an Arrow array of labels. A negative code has no label."""
    indices = pa.array(codes.astype("i4"), mask=codes < 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(labels, pa.string()))


def _column(values: Array, measure: MeasureInfo) -> Any:
    if measure.kind == "label":
        return _labelled(values, measure.labels)
    values = np.ascontiguousarray(values)
    if measure.kind == "flag":
        return values
    missing = values == MISSING if measure.kind == "count" else np.isnan(values)
    return pa.array(values, mask=missing if missing.any() else None)


def _tallies(groups: Array, game: GameInfo, matchup: Matchup) -> dict[str, Any]:
    """Return a row for each tally, member and group of deals that had an occasion."""
    pieces: list[Any] = [np.zeros((5, 0), np.int64)]
    for number, tally in enumerate(game.tallies):
        counters = groups[tally.name][:, : len(matchup.members.get(tally.of, ()))]
        amounts, occasions = counters.T  # by (member, group)
        member, group = np.nonzero(amounts | occasions)
        which = np.full(len(member), number)
        pieces.append([which, member, group, amounts[member, group], occasions[member, group]])
    which, member, group, amount, occasions = np.concatenate(pieces, axis=1)
    return {
        "tally": _labelled(which, [tally.name for tally in game.tallies]),
        "member": member.astype("i4"),
        "group": group.astype("i4"),
        "amount": amount,
        "occasions": occasions,
    }


def _parquet(table: Any) -> bytes:
    """Write a table as the bytes of a Parquet file.

    A holding's columns, whose names have a dot, have too many values for a dictionary.
    """
    counting = [name for name in table.column_names if name in _COUNTING_COLUMNS]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=[
            name for name in table.column_names if name not in counting and "." not in name
        ],
        column_encoding=dict.fromkeys(counting, "DELTA_BINARY_PACKED"),
        write_statistics=counting,
    )
    return sink.getvalue().to_pybytes()
