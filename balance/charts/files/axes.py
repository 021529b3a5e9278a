"""A plot's axes: their titles, ticks and limits, and the lines and bands that they carry."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from balance.charts import Axis, Dots, Limits, Plot
from balance.charts.colors import FAINT, GREEN
from balance.charts.files.style import as_percent, fair_line, label

_MANY_ROWS = 12  # more than these get smaller letters
_MOST_NAMES_ACROSS = 20


def row_labels(plot: Plot, columns: int) -> tuple[list[str], float]:
    """Return the names of a plot's rows as they are wrapped, and the size of their letters."""
    is_long = len(plot.places.names) > _MANY_ROWS
    width = (42 if is_long else 30) if columns == 1 else (30 if is_long else 24)
    size = 8.5 if is_long else 10 if columns == 1 else 9
    return [label(name, width) for name in plot.places.names], size


def set_up_axes(axes: Axes, plot: Plot, columns: int, share: float) -> None:
    """Set up a plot that is one of so many `columns`, and has this share of their width."""
    across, up = (plot.values, plot.places) if plot.in_rows else (plot.places, plot.values)
    room = share * (0.6 if plot.in_rows and columns > 1 else 1)  # the rows' names take the rest
    axes.set_xlabel(label(across.title, max(9, int(64 * room)), 3))
    axes.set_ylabel(label(up.title, 30))
    _set_up_numbers(axes, across, True, max(1, round(9 * room)))
    _set_up_numbers(axes, up, False, 7)
    axes.grid(True, axis="x" if plot.in_rows else "y")
    if plot.places.names:
        _name_places(axes, plot, columns)
    if isinstance(plot, Dots) and (plot.in_rows or not plot.places.names):
        axes.grid(True)


def name_columns(axes: Axes, axis: Axis) -> None:
    """Write an axis' names below the panel. Long ones are slanted, and many are thinned out."""
    shown = range(0, len(axis.names), math.ceil(len(axis.names) / _MOST_NAMES_ACROSS))
    labels = [label(axis.names[place], 16) for place in shown]
    if max(map(len, labels)) > 3:
        axes.set_xticks(shown, labels, rotation=35, ha="right", size=8.5)
    else:
        axes.set_xticks(shown, labels)


def _name_places(axes: Axes, plot: Plot, columns: int) -> None:
    count = len(plot.places.names)
    if plot.in_rows and not (isinstance(plot, Dots) or axes.yaxis.get_tick_params()["labelleft"]):
        axes.yaxis.set_visible(False)  # a neighbour names the rows, and unseen ticks take time too
    elif plot.in_rows:
        labels, size = row_labels(plot, columns)
        axes.set_yticks(range(count), labels, size=size)
        axes.set_ylim(count - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        for place, text in enumerate(axes.get_yticklabels()):
            text.set_fontweight("bold" if place in plot.highlighted else "normal")
    else:
        name_columns(axes, plot.places)
        axes.set_xlim(-0.6, count - 0.4)
    strip = axes.axhspan if plot.in_rows else axes.axvspan
    for place in plot.highlighted:
        strip(place - 0.5, place + 0.5, color=FAINT, alpha=0.6, linewidth=0, zorder=0)


def _set_up_numbers(axes: Axes, axis: Axis, is_across: bool, most_steps: int) -> None:
    if axis.names:
        return
    ticks = axes.xaxis if is_across else axes.yaxis
    is_whole = axis.format == "whole"
    ticks.set_major_locator(
        MaxNLocator(most_steps, steps=(1, 2, 5, 10), integer=is_whole, min_n_ticks=2 - is_whole)
    )
    if is_whole:
        ticks.set_major_formatter(lambda number, _: f"{number:,.0f}".replace("-", "−"))
    elif axis.format != "number":
        as_percent(ticks, "%" if axis.format == "percent" else "")
    if axis.line is not None and math.isfinite(axis.line):
        fair_line(axes, axis.line, upright=is_across)
    if axis.limits != (None, None):
        (axes.set_xlim if is_across else axes.set_ylim)(*axis.limits)
    if axis.target:
        _draw_target(axes, axis.target, is_across)


def _draw_target(axes: Axes, target: Limits, is_across: bool) -> None:
    line, band = (axes.axvline, axes.axvspan) if is_across else (axes.axhline, axes.axhspan)
    for limit in target:
        if limit is not None:
            line(limit, color=GREEN, linewidth=1)
    (axes.set_xmargin if is_across else axes.set_ymargin)(0.1)
    start, stop = axes.get_xlim() if is_across else axes.get_ylim()
    least, most = target
    ends = start if least is None else least, stop if most is None else most
    band(*ends, color=GREEN, alpha=0.12, linewidth=0, zorder=0)
    (axes.set_xlim if is_across else axes.set_ylim)(start, stop)
