"""Lengths in minutes, from the study's `minutes_per_turn` or from its playtests."""

from dataclasses import replace

from balance.runs.manifest import Manifest
from balance.views import CellView, RunView


def minutes_per_turn(manifest: Manifest, view: RunView) -> float | None:
    """Return the minutes that a turn takes, from the study or from its playtests.

    Where a real game's turns were not counted, they are taken from the simulation.
    """
    if manifest.minutes_per_turn or not (sheet := manifest.playtests):
        return manifest.minutes_per_turn
    cells, all_minutes, all_turns = {cell.players: cell for cell in view.baselines}, 0.0, 0.0
    noted = map(sheet.values_of, ("minutes", "turns", "rounds"))
    for players, minutes, turns, rounds in zip(sheet.players, *noted, strict=True):
        if minutes and players in cells:
            usual_turns, usual_rounds = (
                cells[players].get(m).estimate for m in ("turns", "rounds")
            )
            length = rounds / usual_rounds if rounds and usual_rounds else 1
            all_minutes = all_minutes + minutes
            all_turns = all_turns + (turns or length * usual_turns)
    return all_minutes / all_turns if all_turns else None


def with_minutes(view: RunView, pace: float | None) -> RunView:
    def timed(cell: CellView) -> CellView:
        added = {
            metric.replace("turns", "minutes"): {"": found[""].mapped(lambda n: n * (pace or 0))}
            for metric, found in cell.estimates.items()
            if metric in ("turns", "turns_change", "turns.median", "turns.p90")
        }
        return replace(cell, estimates={**cell.estimates, **added})

    if not pace or any("minutes" in cell.estimates for cell in view.cells):
        return view
    return replace(view, cells=[*map(timed, view.cells)], added=[*map(timed, view.added)])
