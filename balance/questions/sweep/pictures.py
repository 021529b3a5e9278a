"""Pictures of variants: a curve for one swept parameter, a heat map for two, and changes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.analysis.labels import parameter_label
from balance.analysis.quantities import Quantity
from balance.analysis.verdicts import is_often_capped
from balance.charts import Axis, Chart, Curves, Dots, HeatMap, Limits, Point, Series, Tile
from balance.charts.common import (
    format_of,
)
from balance.runs.manifest import Manifest
from balance.sections import Picture
from balance.study.flags import flag_value
from balance.views import CellView, Estimate, RunView
from balance.words import capital, counted, listed

Shown = tuple[Sequence[Quantity], Picture]

_MOST_LABELLED_CELLS = 100
_MOST_HEAT_MAPS = 12  # in one picture
_MOST_ROWS = 40
_CHANGES_ACROSS = 2
_CAPPED_MARK = "× marks a cell with over 1% of its games capped."


def sweep_pictures(
    manifest: Manifest, view: RunView, measures: Sequence[Quantity]
) -> tuple[list[Picture], dict[str, str]]:
    """Return the pictures, and for each quantity's name the first picture that shows it."""
    marked = f" {_CAPPED_MARK}" if any(map(is_often_capped, view.variants)) else ""
    shown = [
        *_of_the_sweep(manifest, view, measures),
        *_of_named_variants(manifest, view, measures),
    ]
    names = {quantity.name: picture.name for some, picture in shown[::-1] for quantity in some}
    return [replace(picture, caption=picture.caption + marked) for _, picture in shown], names


def _of_the_sweep(
    manifest: Manifest, view: RunView, measures: Sequence[Quantity]
) -> Iterator[Shown]:
    points = [cell for cell in view.variants if cell.is_swept]
    labels = {name: parameter_label(manifest, name) for name in manifest.swept}
    by = listed(list(labels.values()))
    if points and len(labels) == 1:
        for number, quantity in enumerate(measures, 1):
            caption = f"{quantity.title} by {by}, with a 95% band. Dashed: the baseline."
            caption += " Green: the target." if _target(manifest, quantity) else ""
            chart = sweep_chart(manifest, view, quantity)
            yield [quantity], Picture(f"sweep-{number}", caption, chart)
    elif points and len(labels) == 2:
        for number, quantity in enumerate(measures, 1):
            caption = f"{quantity.title} by {by}. A frame marks the baseline."
            caption += _noise(quantity, points)
            chart = _heat_maps(view, points, labels, quantity)
            yield [quantity], Picture(f"sweep-{number}", caption, chart)


def _target(manifest: Manifest, quantity: Quantity) -> Limits | None:
    own = (
        t for t in manifest.targets if t.metric == quantity.metric and t.of in (quantity.of, "*")
    )
    return next(((target.min, target.max) for target in own), None)


def _of_named_variants(
    manifest: Manifest, view: RunView, measures: Sequence[Quantity]
) -> Iterator[Shown]:
    cells = [cell for cell in view.variants if not cell.is_swept or len(manifest.swept) > 2]
    labels = dict(list({cell.variant: capital(cell.label) for cell in cells}.items())[:_MOST_ROWS])
    for first in range(0, len(measures) if labels else 0, _CHANGES_ACROSS):
        some = measures[first : first + _CHANGES_ACROSS]
        chart = Chart([_changes(cells, labels, quantity) for quantity in some], same_scale=False)
        caption = "Change from the baseline on the same deals, with its 95% interval."
        yield some, Picture(f"changes-{first // _CHANGES_ACROSS + 1}", caption, chart)


def _noise(quantity: Quantity, cells: Sequence[CellView]) -> str:
    """Give the widest interval for a caption, since a heat map has no room for intervals."""
    levels = [quantity.level(cell) for cell in cells]
    reaches = (abs(end - level.estimate) for level in levels for end in (level.low, level.high))
    reach = max(filter(math.isfinite, reaches), default=0)
    share = quantity.level(cells[0]).share
    text = f"{100 * reach:.2g} percentage points" if share else f"{reach:.2g}"
    return f" Each 95% interval reaches at most {text} either way." if reach else ""


def _grouped(cells: Sequence[CellView], key: Callable[[CellView], Any]) -> list[list[CellView]]:
    groups: dict[Any, list[CellView]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return list(groups.values())


def _ticks(cells: Sequence[CellView], name: str) -> list[str]:
    """Return a parameter's values as text. Numbers rise, and other values keep their order."""
    values = [cell.parameters[name] for cell in cells]
    return list(dict.fromkeys(map(flag_value, sorted(values) if _are_numbers(values) else values)))


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _point(place: float, estimate: Estimate, cell: CellView) -> Point:
    return Point.of(place, estimate, sign="cross" if is_often_capped(cell) else "")


def _values(quantity: Quantity, cell: CellView) -> Axis:
    return Axis(quantity.axis, format_of(quantity.level(cell), in_points=not quantity.sign))


def sweep_chart(manifest: Manifest, view: RunView, quantity: Quantity) -> Chart:
    """Chart a quantity over the one swept parameter. The report and the page share this."""
    (name,), swept = manifest.swept, [cell for cell in view.variants if cell.is_swept]
    settings, title = [c.parameters[name] for c in swept], capital(parameter_label(manifest, name))
    if _are_numbers(settings):
        places = Axis(title, "whole" if all(type(one) is int for one in settings) else "number")
    else:
        places = Axis(title, names=_ticks(swept, name))

    def curve(cells: Sequence[CellView]) -> Series:
        points = []
        for cell in cells:
            setting = cell.parameters[name]
            place = places.names.index(flag_value(setting)) if places.names else setting
            points.append(_point(place, quantity.level(cell), cell))
        return Series(sorted(points, key=lambda point: point.place), cells[0].family)

    values, panels = replace(_values(quantity, swept[0]), target=_target(manifest, quantity)), []
    for baseline in view.baselines:
        cells = [cell for cell in swept if cell.players == baseline.players]
        series = [curve(family) for family in _grouped(cells, lambda cell: cell.family)]
        with_baseline = replace(values, line=quantity.level(baseline).estimate)
        panels.append(Curves(series, places, with_baseline, counted(baseline.players, "player")))
    return Chart(panels)


def _heat_maps(
    view: RunView, swept: Sequence[CellView], labels: dict[str, str], quantity: Quantity
) -> Chart:
    """Chart a quantity over two swept parameters, which `labels` names."""
    groups = _grouped(swept, lambda cell: (cell.family, cell.players))[:_MOST_HEAT_MAPS]
    cells, (down, across) = [cell for group in groups for cell in group], labels
    rows, columns = (Axis(capital(labels[name]), names=_ticks(cells, name)) for name in labels)
    known = [*filter(math.isfinite, (quantity.level(cell).estimate for cell in cells))] or [0]
    least, most = min(known), max(known)
    values = replace(_values(quantity, cells[0]), limits=(least, most + (least == most)))
    factor = 100 if quantity.level(cells[0]).share else 1
    decimals = 0 if factor * (most - least) > 25 else 1
    has_room = len(rows.names) * len(columns.names) <= _MOST_LABELLED_CELLS

    def tile(cell: CellView) -> Tile:
        value = quantity.level(cell).estimate
        label = f"{factor * value:.{decimals}f}" if has_room and math.isfinite(value) else ""
        return Tile(
            rows.names.index(flag_value(cell.parameters[down])),
            columns.names.index(flag_value(cell.parameters[across])),
            value,
            label + ("×" if is_often_capped(cell) else ""),
            is_framed=cell.matchup == view.baseline_of(cell).matchup,
        )

    def title(cell: CellView) -> str:
        family = f"{cell.family}, " if len({other.family for other in cells}) > 1 else ""
        return family + counted(cell.players, "player")

    maps = [HeatMap([*map(tile, own)], rows, columns, values, title(own[0])) for own in groups]
    return Chart(maps, columns=2)


def _changes(cells: Sequence[CellView], labels: dict[str, str], quantity: Quantity) -> Dots:
    """Chart a quantity's change in each variant that `labels` names."""
    names = list(labels)
    series = [
        Series(
            [_point(names.index(cell.variant), quantity.change(cell), cell) for cell in group],
            counted(group[0].players, "player"),
        )
        for group in _grouped([c for c in cells if c.variant in names], lambda c: c.players)
    ]
    if any(quantity.change(cell).share for cell in cells):
        values = Axis("Percentage points", "points", line=0)
    else:
        values = Axis(quantity.unit.capitalize(), line=0)
    return Dots(series, Axis(names=list(labels.values())), values, quantity.title, in_rows=True)
