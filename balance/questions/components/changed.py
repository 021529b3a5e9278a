"""A section for each row of a table that the study's variants change."""

from collections.abc import Iterator, Sequence

from balance.charts import Axis, Chart, Curves, Point, Series
from balance.runs.manifest import CellOfTable, Manifest, TallyInfo
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.study.flags import flag_value
from balance.views import CellView, RunView
from balance.words import NO_VALUE

_MOST_ROWS = 6  # of tables, that get a section
_MOST_CURVES = 3
_MOST_VARIANTS_SHOWN = 16


def changed_rows(manifest: Manifest, view: RunView) -> Iterator[Section]:
    cells = [cell for cell in view.cells if cell.players == view.main.players]
    rows: dict[tuple[str, str], dict[str, CellOfTable]] = {}
    for name, place in manifest.set_cells.items():
        if len({cell.parameters[name] for cell in cells}) > 1:
            rows.setdefault((place.members, place.row), {})[name] = place
    for number, ((members, row), places) in enumerate(list(rows.items())[:_MOST_ROWS], 1):
        tallies = [tally for tally in manifest.game.tallies if tally.of == members]
        tallies = [t for t in tallies if any(cell.get(t.name, row).n for cell in cells)]
        tallies.sort(key=lambda tally: (not tally.dealt, not tally.share, tally.scale > 1))
        if tallies:
            blocks = [
                *_curves(manifest, cells, places, tallies, number),
                _table(cells, places, tallies),
            ]
            yield Section(row, blocks, list(_findings(cells, places, tallies, f"row-{number}")))


def _curves(
    manifest: Manifest,
    cells: Sequence[CellView],
    places: dict[str, CellOfTable],
    tallies: Sequence[TallyInfo],
    number: int,
) -> Iterator[Block]:
    """Chart the row's figures, if the study sweeps one of the row's numbers and nothing else."""
    name = manifest.swept[0] if len(manifest.swept) == 1 else ""
    points = [cell for cell in cells if cell.is_swept and cell.family == cells[0].family]
    if name in places and all(type(cell.parameters[name]) in (int, float) for cell in points):
        points.sort(key=lambda cell: cell.parameters[name])
        place, shown = places[name], tallies[:_MOST_CURVES]
        panels = [_curve(points, name, place, tally) for tally in shown]
        caption = f"{place.row} by its {place.column}, {cells[0].with_players}, with 95% bands."
        yield Picture(f"row-{number}", caption, Chart(panels, same_scale=False))


def _table(
    cells: Sequence[CellView], places: dict[str, CellOfTable], tallies: Sequence[TallyInfo]
) -> ReportTable:
    row = next(iter(places.values())).row
    has_variants = any(cell.family != cells[0].family for cell in cells)
    sweeps_others = any(", " in cell.point.replace(row, "") for cell in cells)
    named = has_variants or sweeps_others
    entries: list[list[Entry]] = []
    for cell in cells:
        values = [_written(cell.parameters[name]) for name in places]
        if cell is cells[0] and not named:
            values[-1] += " (baseline)"
        shares = [cell.get(tally.name, row) for tally in tallies]
        entries.append([cell.variant, *values, *shares] if named else [*values, *shares])
    columns = [place.column.replace("_", " ").capitalize() for place in places.values()]
    columns = ["Variant", *columns] if named else columns
    folded = "Every variant" if len(entries) > _MOST_VARIANTS_SHOWN else ""
    return ReportTable([*columns, *(tally.description for tally in tallies)], entries, 1, folded)


def _written(value: object) -> str:
    return NO_VALUE if value is None else flag_value(value)


def _findings(
    cells: Sequence[CellView],
    places: dict[str, CellOfTable],
    tallies: Sequence[TallyInfo],
    picture: str,
) -> Iterator[Finding]:
    row = next(iter(places.values())).row

    def at(cell: CellView) -> str:
        if len(places) > 1 or cell.family != cells[0].family:
            return f"in {cell.variant}{cell.aside}"
        ((name, place),) = places.items()
        return f"at {place.column.replace('_', ' ')} {_written(cell.parameters[name])}{cell.aside}"

    for tally in tallies:
        if any(cell.get(f"{tally.name}_change", row).has_moved for cell in cells):
            known = [cell for cell in cells if cell.get(tally.name, row).n]
            known.sort(key=lambda cell: cell.get(tally.name, row).estimate)
            low, high = (cell.get(tally.name, row) for cell in (known[0], known[-1]))
            text = (
                f"{row}, {cells[0].with_players}. {tally.description}: "
                f"from {low} {at(known[0])} to {high} {at(known[-1])}."
            )
            yield Finding(text, Kind.PLAIN_ANSWER, [low, high], "moved", picture=picture)
            return
    text = f"{row}, {cells[0].with_players}: none of its own figures is shown to move."
    yield Finding(text, Kind.NO_PROBLEM, [cells[0].get(tallies[0].name, row)], "not shown")


def _curve(cells: Sequence[CellView], name: str, place: CellOfTable, tally: TallyInfo) -> Curves:
    points = [Point.of(cell.parameters[name], cell.get(tally.name, place.row)) for cell in cells]
    are_whole = all(type(point.place) is int for point in points)
    places = Axis(place.column.replace("_", " ").capitalize(), "whole" if are_whole else "number")
    fair = cells[0].fair if tally.scale > 1 and cells else None
    values = Axis(format="percent" if tally.share else "number", line=fair)
    return Curves([Series(points)], places, values, tally.description)
