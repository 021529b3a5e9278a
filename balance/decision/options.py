"""Describing each set of rules that was tried: what it changes, and by how much."""

from collections.abc import Mapping, Sequence
from typing import Any

from balance.analysis.labels import parameter_label, value_label
from balance.decision.table import Option
from balance.runs.manifest import Manifest, shown
from balance.views import CellView, RunView
from balance.words import listed, players_in_words, spaced, spelled

Changes = dict[str, tuple[Any, Any]]

_MOST_CHANGES_NAMED = 3


def option_of(
    manifest: Manifest, view: RunView, cells: Sequence[CellView], is_found: bool
) -> Option:
    """Describe the variant that has these cells, one for each player count.

    One that a search has found is named by its changes.
    """
    first = cells[0]
    by_count = {cell.players: _changes_in(manifest, view, cell) for cell in cells}
    value = first.parameters.get(manifest.swept[0]) if len(manifest.swept) == 1 else None
    return Option(
        first.variant,
        _label(manifest, by_count) if is_found and any(by_count.values()) else first.label,
        _merged(by_count),
        max(map(_distance, by_count.values())),
        changes_nothing=all(plays_the_baseline(view, cell) for cell in cells),
        family=first.family if first.is_swept and first.family != view.main.family else "",
        value=value if first.is_swept and type(value) in (int, float) else None,
    )


def plays_the_baseline(view: RunView, cell: CellView) -> bool:
    """Say whether the cell has the baseline's rules, or every change from it is exactly zero."""
    if cell.matchup == view.baseline_of(cell).matchup:
        return True
    rows = (row for metric, row in cell.estimates.items() if metric.endswith("_change"))
    changes = (change for row in rows for change in row.values())
    return all(e.estimate == 0 and e.low == e.high for e in changes if e.n)


def _changes_in(manifest: Manifest, view: RunView, cell: CellView) -> Changes:
    old, new = (manifest.cells[c.number].parameters for c in (view.baseline_of(cell), cell))
    changed = [name for name in new if new[name] != old.get(name)]
    elements = {name.rpartition(".")[0] for name in changed if name not in manifest.set_cells}
    return {n: (shown(old.get(n)), shown(new[n])) for n in changed if n not in elements}


def _merged(by_count: Mapping[int, Changes]) -> Changes:
    """A change that is not the same at every count is named as in a study: `players.4.NAME`."""
    merged: Changes = {}
    for players, changes in by_count.items():
        for name, values in changes.items():
            is_shared = all(other.get(name) == values for other in by_count.values())
            merged[name if is_shared else f"players.{players}.{name}"] = values
    return merged


def _label(manifest: Manifest, by_count: Mapping[int, Changes]) -> str:
    labels = {n: _in_words(manifest, changes) for n, changes in by_count.items() if changes}
    if len(labels) == len(by_count) and len(set(labels.values())) == 1:
        return next(iter(labels.values()))
    return listed([f"{label} with {players_in_words(n)}" for n, label in labels.items()])


def _in_words(manifest: Manifest, changes: Changes) -> str:
    places = [manifest.set_cells[name] for name in changes if name in manifest.set_cells]
    if len(places) == len(changes) > 1 and len({(p.table, p.column) for p in places}) == 1:
        return _column_in_words(manifest, changes)

    def one(name: str, old: Any, new: Any) -> str:
        text = f"{parameter_label(manifest, name)} {value_label(new)}"
        return (
            f"{text} by seat" if isinstance(new, list) else f"{text} instead of {value_label(old)}"
        )

    return listed([one(name, *values) for name, values in changes.items()])


def _column_in_words(manifest: Manifest, changes: Changes) -> str:
    """Name each changed row, or of many, the one that falls most and the one that rises most."""
    place = manifest.set_cells[next(iter(changes))]
    names = sorted(changes, key=lambda name: changes[name][1] - changes[name][0])
    is_long = len(names) > _MOST_CHANGES_NAMED
    told = [
        f"{manifest.set_cells[name].row} {' → '.join(map(value_label, changes[name]))}"
        for name in ((names[0], names[-1]) if is_long else names)
    ]
    rows = f"{spelled(len(names))} {spaced(place.table)}"
    return f"new “{spaced(place.column)}” for {rows} ({'such as ' * is_long}{listed(told)})"


def _distance(changes: Changes) -> float:
    """Add up the changes. A number counts by its relative change, and anything else as 1."""
    distance = 0.0
    for old, new in changes.values():
        pairs = [(old, new)]
        if isinstance(new, list) and isinstance(old, list) and old and new:
            pairs = list(zip([*old, *old[-1:] * len(new)], new, strict=False))
        for before, after in pairs:
            if type(before) in (int, float) and type(after) in (int, float):
                distance += abs(after - before) / (1 + abs(before) + abs(after - before))
            else:
                distance += before != after
    return distance
