"""A chart's grid of panels: its size, its shared axes and its legend."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from balance.charts import Bars, Chart, Dots, HeatMap, Plot, Stacks
from balance.charts.files.axes import row_labels, set_up_axes
from balance.charts.files.heat_maps import draw_heat_maps
from balance.charts.files.marks import draw_marks
from balance.charts.files.style import label, legend_above

_TITLE_WIDTH = 52  # letters, for all the panels of a row


def draw_chart(figure: Figure, chart: Chart) -> None:
    rows, columns = _grid(chart)
    plots = [panel for panel in chart.panels if isinstance(panel, Plot)]
    options: dict[str, Any] = _sharing(chart, plots) if plots else {"sharey": True}
    grid = figure.subplots(rows, columns, squeeze=False, **options)
    for axes in grid.flat[len(chart.panels) :]:
        axes.set_axis_off()
    are_wrapped = any(_title(panel, columns) != panel.title for panel in chart.panels)
    for axes, panel in zip(grid.flat, chart.panels, strict=False):
        # Without a height, Matplotlib measures every name again, in case some stand above.
        height = 1.0 if plots else None
        axes.set_title(_title(panel, columns), size=9.5 if are_wrapped else 10.5, y=height)
    if not plots:
        draw_heat_maps(figure, grid, [p for p in chart.panels if isinstance(p, HeatMap)])
        return
    handles: dict[str, Any] = {}
    for axes, plot in zip(grid.flat, plots, strict=False):
        handles = draw_marks(axes, chart, plot) | handles
    # A target band reaches to the end of its axis, so all marks must be drawn before it.
    for axes, plot in zip(grid.flat, plots, strict=False):
        set_up_axes(axes, plot, columns, plot.width / sum(options["width_ratios"]))
        if options["sharey"] and not axes.get_subplotspec().is_first_col():
            axes.set_ylabel("")
        for axis in (axis for axis in (axes.xaxis, axes.yaxis) if not axis.get_label_text()):
            axis.set_label_coords(0.5, 0.5)  # or the names are measured to place an empty title
    names = chart.series_names
    if len(names) > 1 or (names and (chart.title or isinstance(plots[0], Stacks))):
        legend_above(figure, [handles[name] for name in names], names, chart.title)
    elif chart.title:
        figure.suptitle(chart.title, size="medium")


def height_of(chart: Chart) -> float:
    """Return the height in inches that the chart needs."""
    (rows, columns), first = _grid(chart), chart.panels[0]
    if isinstance(first, HeatMap):
        if first.is_matchups:
            return 1.0 + 0.52 * len(first.rows.names)
        return 0.9 + rows * (3.2 if columns == 1 else 2.5)
    names = len(chart.series_names)
    legend = 0.15 + 0.2 * -(-names // 3) if names > 1 else 0
    title = 0.18 * max(len(_title(panel, columns).splitlines()) for panel in chart.panels)
    if isinstance(first, Dots) and not first.places.names:
        return legend + title + 3.4
    if not first.in_rows:
        is_slanted = any(len(name) > 3 for name in first.places.names)
        return legend + 0.4 * is_slanted + (2.7 + title if rows == 1 else 0.8 + 1.7 * rows)
    labels, _ = row_labels(first, columns)
    row = 0.2 if len(labels) > 12 else 0.28
    if sum("\n" in text for text in labels) > 1 or isinstance(first, Stacks):
        row = 0.36
    if isinstance(first, Bars | Dots):
        row = max(row, 0.11 * len(first.series))
    return legend + rows * (0.9 + title + row * len(labels))


def _grid(chart: Chart) -> tuple[int, int]:
    columns = min(chart.columns or len(chart.panels), len(chart.panels))
    return -(-len(chart.panels) // columns), columns


def _title(panel: Plot | HeatMap, columns: int) -> str:
    width = max(14, _TITLE_WIDTH // columns - (4 if columns > 1 else 0))
    return "\n".join(label(line, width, 4) for line in panel.title.splitlines())


def _sharing(chart: Chart, plots: Sequence[Plot]) -> dict[str, Any]:
    """Return the options of `subplots` that say which axes the panels share, and their widths."""
    first = plots[0]
    same_places = all(plot.places == first.places for plot in plots)
    across, up = (
        (chart.same_scale, same_places) if first.in_rows else (same_places, chart.same_scale)
    )
    widths = [plot.width for plot in plots[: _grid(chart)[1]]]
    return {"sharex": across, "sharey": up, "width_ratios": widths}
