"""Finding a telling game among the stored ones."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from balance.analysis.conditions import parse
from balance.analysis.stored_games import StoredGames, fields_of, names_in
from balance.errors import unknown
from balance.runs.manifest import CellInfo
from balance.runs.store import Store

# For each pick: what a game must meet, and the columns to sort by. True puts the least first.
PICKS = {
    "closest": ("finished", {"margin": True, "lead_changes": False}),
    "longest": ("finished", {"rounds": False, "turns": False}),
    "shortest": ("finished", {"rounds": True, "turns": True}),
    "comeback": ("comeback != none", {"comeback": False, "margin": False}),  # from-last sorts last
    "capped": ("not finished", {}),
}
_TOLD = ("rounds", "end", "margin")


def picked(
    store: Store, cell: CellInfo, pick: str, where: Sequence[str] = (), among: int | None = None
) -> dict[str, Any] | None:
    """Return the best game's number and some of its measures, or None if no game will do.

    Without a pick it is the first that meets the conditions. `among` limits the search to so
    many first games.
    """
    if pick and pick not in PICKS:
        raise unknown("pick", pick, PICKS)
    needed, order = PICKS.get(pick, ("", {}))
    conditions = [parse(text) for text in (*where, needed) if text]
    names = [*_TOLD, *order, *names_in(conditions, fields_of(store.manifest, cell))]
    games, order, best = StoredGames(store, cell, names), {**order, "game": True}, []
    for frame in games:
        if among and not len(frame := frame[frame["game"] < among]):
            break
        fitting = games.meeting(frame, conditions)
        if len(fitting):
            best.append(fitting.sort_values(list(order), ascending=list(order.values()))[:1])
            if len(order) == 1:
                break
    if not best:
        return None
    return (
        pd.concat(best).sort_values(list(order), ascending=list(order.values())).iloc[0].to_dict()
    )
