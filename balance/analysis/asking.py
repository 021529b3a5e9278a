"""How often does X happen when Y? Any measure's estimate, by groups and under conditions."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis.conditions import Condition, parse
from balance.analysis.estimates import estimates_of, figures
from balance.analysis.stored_games import StoredGames, fields_of, names_in
from balance.analysis.totals import GROUPS, limits_of_mean
from balance.errors import InputError
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.stats.intervals import Ratios

MOST_ROWS = 2_000  # the most rows of an answer, in one cell
_OF_FINISHED_GAMES = ("win", "success", "winner")


def estimate(
    store: Store, measure: str, by: Sequence[str], where: Sequence[str], pace: float | None
) -> pd.DataFrame:
    """Estimate a measure, with a row for each cell and group.

    A measure with labels has a row for each, in `of`.
    """
    conditions, by = [parse(text) for text in where], list(dict.fromkeys(by))
    if measure in by:
        raise InputError(f"{measure} cannot be grouped by itself")
    rows = []
    for cell in store.manifest.cells:
        names = [measure, *by, *names_in(conditions, fields_of(store.manifest, cell, bool(pace)))]
        games = StoredGames(store, cell, names, pace)
        found = _rows(games, measure, by, conditions)
        rows += [{"variant": cell.variant, "players": cell.players, **row} for row in found]
    columns = ["variant", "players", *by, "metric", "of", "estimate", "low", "high", "n", "capped"]
    return pd.DataFrame(rows, columns=list(dict.fromkeys(columns)))


def is_share(manifest: Manifest, measure: str) -> bool:
    return (
        measure == "win" or fields_of(manifest, manifest.cells[0], True)[measure].kind != "number"
    )


def is_a_cause(manifest: Manifest, by: Sequence[str], where: Sequence[str]) -> bool:
    """Return whether chance or the study decides every column that groups or filters the games."""
    fields, game = fields_of(manifest, manifest.cells[0], True), manifest.game
    assigned = {"seat", "bot", "role", "game", "deal"}
    assigned |= {name for name, field in fields.items() if field.level == "cell"}
    assigned |= {m.name for m in game.measures if m.dealt} | {
        h.name for h in game.holdings if h.dealt
    }
    return assigned >= {*by, *names_in(map(parse, where), fields)}


def _rows(
    games: StoredGames, measure: str, by: list[str], conditions: Sequence[Condition]
) -> Iterator[dict[str, Any]]:
    field, sums = games.fields[measure], None
    for frame in games:
        some = _summed(games, games.meeting(frame, conditions), measure, by)
        sums = some if sums is None else _joined(pd.concat([sums, some]))
        if len(sums.index.droplevel("_group").unique()) > MOST_ROWS:
            raise InputError(
                f"that makes over {MOST_ROWS:,} groups; group by fewer or coarser measures"
            )
    if sums is None or sums.empty:
        return
    for key, own in sums.groupby([*by, "_of"], sort=True):
        amounts, counts = np.zeros((2, GROUPS, 1))
        groups = own.index.get_level_values("_group")
        amounts[groups, 0], counts[groups, 0] = own["amount"], own["count"]
        share = field.kind != "number" or measure == "win"
        limits = limits_of_mean(own["least"].min(), own["most"].max())
        deals = int(own["deals"].sum())
        found = estimates_of(Ratios([""], amounts, counts, deals, share, limits=limits), 1)[""]
        values = [int(v) if isinstance(v, float) and v.is_integer() else v for v in key]
        place = dict(zip([*by, "of"], values, strict=True))
        yield {**place, "metric": measure, **figures(found), "capped": int(own["capped"].sum())}


def _joined(sums: pd.DataFrame) -> pd.DataFrame:
    how = dict.fromkeys(("amount", "count", "capped", "deals"), "sum") | {
        "least": "min",
        "most": "max",
    }
    return sums.groupby(level=sums.index.names).agg(how)


def _summed(games: StoredGames, frame: pd.DataFrame, measure: str, by: list[str]) -> pd.DataFrame:
    """Sum a measure by the groups asked for, by its label and by the group of deals."""
    for name in (name for name in by if games.fields[name].kind == "holding"):
        members = enumerate(games.fields[name].labels)
        pieces = [
            frame[games.having(frame, name, n)].assign(**{name: label}) for n, label in members
        ]
        frame = pd.concat(pieces) if pieces else frame[:0].assign(**{name: ""})
    counts = frame["finished"] | (measure not in _OF_FINISHED_GAMES)
    pieces = []
    for label, values in _values(games, frame, measure):
        is_counted = counts.to_numpy() & ~np.isnan(values)
        own = {"_amount": np.where(is_counted, values, 0), "_count": is_counted, "_value": values}
        rows = frame[[*by]].assign(_of=label, _group=frame["deal"].to_numpy() % GROUPS, **own)
        rows = rows.assign(_capped=~frame["finished"].to_numpy(), _deal=frame["deal"].to_numpy())
        pieces.append(
            rows.groupby([*by, "_of", "_group"]).agg(
                amount=("_amount", "sum"),
                count=("_count", "sum"),
                capped=("_capped", "sum"),
                deals=("_deal", "nunique"),
                least=("_value", "min"),
                most=("_value", "max"),
            )
        )
    return pd.concat(pieces)


def _values(games: StoredGames, frame: pd.DataFrame, measure: str) -> Iterator[tuple[str, Any]]:
    field = games.fields[measure]
    if field.kind in ("number", "flag"):
        yield "", frame[measure].to_numpy(float)
    elif not field.labels:
        raise InputError(f"{measure} has no components under these rules")
    for member, label in enumerate(field.labels):
        if field.kind == "holding":
            yield label, games.having(frame, measure, member).astype(float)
        else:
            yield label, np.where(frame[measure].isna(), np.nan, frame[measure] == label)
