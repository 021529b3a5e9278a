"""Pictures of variants: a curve for one swept parameter, a heat map for two, and changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance import drawing
from balance.analysis.labels import parameter_label
from balance.analysis.quantities import Quantity
from balance.analysis.verdicts import is_often_capped
from balance.runs.manifest import Manifest, TargetInfo
from balance.sections import Picture
from balance.study.flags import flag_value
from balance.views import CellView, RunView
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
    """The pictures, and by each quantity's name that of the first one to show it."""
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
        ((name, label),) = labels.items()
        for number, quantity in enumerate(measures, 1):
            targets = [t for t in manifest.targets if (t.metric, t.of) in _names_for(quantity)]
            caption = f"{quantity.title} by {by}, with a 95% band. Dashed: the baseline."
            caption += " Green: the target." if targets else ""
            draw = partial(
                _draw_curves, view=view, name=name, label=label, quantity=quantity, targets=targets
            )
            yield [quantity], Picture(f"sweep-{number}", caption, draw, 3.1)
    elif points and len(labels) == 2:
        maps = _grouped(points, lambda cell: (cell.family, cell.players))[:_MOST_HEAT_MAPS]
        columns = min(2, len(maps))
        height = 0.9 + -(-len(maps) // columns) * (3.2 if columns == 1 else 2.5)
        for number, quantity in enumerate(measures, 1):
            caption = f"{quantity.title} by {by}. A frame marks the baseline."
            draw = partial(
                _draw_heat_maps,
                view=view,
                maps=maps,
                labels=labels,
                quantity=quantity,
                columns=columns,
            )
            yield (
                [quantity],
                Picture(f"sweep-{number}", caption + _noise(quantity, points), draw, height),
            )


def _names_for(quantity: Quantity) -> list[tuple[str, str]]:
    return [(quantity.metric, quantity.of), (quantity.metric, "*")]


def _of_named_variants(
    manifest: Manifest, view: RunView, measures: Sequence[Quantity]
) -> Iterator[Shown]:
    cells = [cell for cell in view.variants if not cell.is_swept or len(manifest.swept) > 2]
    labels = dict(list({cell.variant: capital(cell.label) for cell in cells}.items())[:_MOST_ROWS])
    for first in range(0, len(measures) if labels else 0, _CHANGES_ACROSS):
        some = measures[first : first + _CHANGES_ACROSS]
        draw = partial(_draw_changes, cells=cells, labels=labels, measures=some)
        caption = "Change from the baseline on the same deals, with its 95% interval."
        height = 1.7 + len(labels) * (0.2 + 0.08 * len(view.baselines))
        yield some, Picture(f"changes-{first // _CHANGES_ACROSS + 1}", caption, draw, height)


def _noise(quantity: Quantity, cells: Sequence[CellView]) -> str:
    """A heat map has no room for intervals, so its caption gives the widest."""
    reach = drawing.whiskers(map(quantity.level, cells)).max()
    share = quantity.level(cells[0]).share
    text = f"{100 * reach:.2g} percentage points" if share else f"{reach:.2g}"
    return f" Each 95% interval reaches at most {text} either way." if reach else ""


def _grouped(cells: Sequence[CellView], key: Callable[[CellView], Any]) -> list[list[CellView]]:
    groups: dict[Any, list[CellView]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return list(groups.values())


def _ticks(cells: Sequence[CellView], name: str) -> list[str]:
    """A parameter's values as text: numbers rising, and anything else as it was listed."""
    values = [cell.parameters[name] for cell in cells]
    return list(dict.fromkeys(map(flag_value, sorted(values) if _are_numbers(values) else values)))


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _draw_curves(
    figure: Figure,
    view: RunView,
    name: str,
    label: str,
    quantity: Quantity,
    targets: Sequence[TargetInfo],
) -> None:
    points = [cell for cell in view.variants if cell.is_swept]
    ticks, numeric = _ticks(points, name), _are_numbers([cell.parameters[name] for cell in points])
    families, handles = list(dict.fromkeys(cell.family for cell in points)), {}

    def place(cell: CellView) -> float:
        return cell.parameters[name] if numeric else ticks.index(flag_value(cell.parameters[name]))

    row = drawing.panels(figure, view.baselines)
    for axes, baseline in zip(row, view.baselines, strict=True):
        axes.set(title=counted(baseline.players, "player"), xlabel=capital(label))
        for index, family in enumerate(families):
            cells = [c for c in points if (c.family, c.players) == (family, baseline.players)]
            cells.sort(key=place)
            x, levels = np.array([place(c) for c in cells]), [quantity.level(c) for c in cells]
            handles[family], y = drawing.curve(axes, x, levels, index), drawing.values_of(levels)
            capped = np.array([is_often_capped(cell) for cell in cells], bool)
            axes.plot(x[capped], y[capped], "x", color=drawing.INK, markersize=8)
        if quantity.level(baseline).n:
            drawing.fair_line(axes, quantity.level(baseline).estimate)
        for target in targets[:1]:
            drawing.target_band(axes, target.min, target.max)
        if not numeric:
            labels = [drawing.label(tick, 16) for tick in ticks]
            axes.set_xticks(range(len(ticks)), labels, rotation=35, ha="right", size=8.5)
        elif all(isinstance(cell.parameters[name], int) for cell in points):
            axes.xaxis.set_major_locator(
                MaxNLocator(14 // len(row) + 1, integer=True, steps=(1, 2, 5, 10))
            )
    row[0].set_ylabel(drawing.label(quantity.axis, 24))
    if quantity.level(points[0]).share:
        drawing.as_percent(row[0].yaxis, quantity.sign)
    if len(families) > 1:
        drawing.legend_above(figure, list(handles.values()), list(handles))


def _draw_heat_maps(
    figure: Figure,
    view: RunView,
    maps: Sequence[Sequence[CellView]],
    labels: dict[str, str],
    quantity: Quantity,
    columns: int,
) -> None:
    names, cells = list(labels), [cell for group in maps for cell in group]
    down, across = (_ticks(cells, name) for name in names)
    share = quantity.level(cells[0]).share
    values = drawing.values_of(map(quantity.level, cells))
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    scale = Normalize(known.min(), known.max() if np.ptp(known) else known.min() + 1)
    decimals = 0 if (100 if share else 1) * np.ptp(known) > 25 else 1
    grid = figure.subplots(-(-len(maps) // columns), columns, squeeze=False, sharey=True)
    for axes in grid.flat[len(maps) :]:
        axes.set_axis_off()
    for axes, group in zip(grid.flat, maps, strict=False):
        heat = np.full((len(down), len(across)), np.nan)
        for cell in group:
            y, x = (
                t.index(flag_value(cell.parameters[n]))
                for t, n in zip((down, across), names, strict=True)
            )
            heat[y, x] = value = quantity.level(cell).estimate
            fits = heat.size <= _MOST_LABELLED_CELLS and np.isfinite(value)
            text = f"{value * (100 if share else 1):.{decimals}f}" if fits else ""
            if is_often_capped(cell):
                text += "×"
            ink = drawing.ink_on(drawing.AMOUNT(scale(value))) if fits else drawing.MUTED
            size = min(10, 150 / columns / len(across))
            axes.text(x, y, text, ha="center", va="center", color=ink, size=size)
            if cell.matchup == view.baseline_of(cell).matchup:
                frame = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * 0.47 + (x, y)
                axes.plot(frame[:, 0], frame[:, 1], color=drawing.RED, linewidth=1.8)
        image = axes.imshow(heat, drawing.AMOUNT, scale, aspect="auto", origin="lower")
        slant = {"rotation": 35, "ha": "right"} if max(map(len, across)) > 3 else {}
        axes.set_xticks(range(len(across)), [drawing.label(tick, 16) for tick in across], **slant)
        axes.set_yticks(range(len(down)), [drawing.label(tick, 16) for tick in down])
        family = f"{drawing.label(group[0].family)}, " if len({c.family for c in cells}) > 1 else ""
        axes.set(
            title=f"{family}{counted(group[0].players, 'player')}", xlabel=capital(labels[names[1]])
        )
    for axes in grid[:, 0]:
        axes.set_ylabel(capital(labels[names[0]]))
    bar = figure.colorbar(
        image, ax=grid, location="bottom", shrink=0.6, aspect=35, label=quantity.axis
    )
    if share:
        drawing.as_percent(bar.ax.xaxis, quantity.sign)


def _draw_changes(
    figure: Figure, cells: Sequence[CellView], labels: dict[str, str], measures: Sequence[Quantity]
) -> None:
    names = list(labels)
    groups, handles = _grouped([c for c in cells if c.variant in names], lambda c: c.players), {}
    row = figure.subplots(1, len(measures), squeeze=False, sharey=True)[0]
    for axes, quantity in zip(row, measures, strict=True):
        for index, group in enumerate(groups):
            changes = [quantity.change(cell) for cell in group]
            shift = 0.6 * (index + 0.5 - len(groups) / 2) / len(groups)
            x = drawing.values_of(changes)
            y = np.array([names.index(c.variant) for c in group]) + shift
            handles[counted(group[0].players, "player")] = axes.errorbar(
                x,
                y,
                xerr=drawing.whiskers(changes),
                fmt=drawing.MARKERS[index],
                markersize=4.5,
                color=drawing.color(index),
            )
            capped = np.array([is_often_capped(cell) for cell in group], bool)
            axes.plot(x[capped], y[capped], "x", color=drawing.INK, markersize=9)
        drawing.fair_line(axes, 0, upright=True)
        axes.set_title(drawing.label(quantity.title, 22), size=9.5)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.set_xlabel("Percentage points" if changes[0].share else quantity.unit.capitalize())
        axes.grid(axis="x")
        if changes[0].share:
            drawing.as_percent(axes.xaxis, "")
    row[0].set_yticks(range(len(names)), [drawing.label(label, 22) for label in labels.values()])
    row[0].set_ylim(len(names) - 0.5, -0.5)
    drawing.legend_above(figure, list(handles.values()), list(handles))
