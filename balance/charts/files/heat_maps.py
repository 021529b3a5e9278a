"""Heat maps, and the colour bar that they share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle

from balance.charts import HeatMap
from balance.charts.colors import MUTED, RED
from balance.charts.files.axes import name_columns
from balance.charts.files.style import AMOUNT, CHANGE, as_percent, ink_on, label


def draw_heat_maps(figure: Figure, grid: Any, maps: Sequence[HeatMap]) -> None:
    """Draw the maps on a grid of axes. All take their colours from the first one's `values`."""
    values = maps[0].values
    scale = Normalize(*values.limits)
    for axes, heat_map in zip(grid.flat, maps, strict=False):
        image = _draw_tiles(axes, heat_map, scale, grid.shape[1])
        _set_up_axes(axes, heat_map)
    for axes in grid[:, 0]:
        axes.set_ylabel(label(maps[0].rows.title))
    if values.title:
        bar = figure.colorbar(
            image, ax=grid, location="bottom", shrink=0.6, aspect=35, label=values.title
        )
        if values.format in ("percent", "points"):
            as_percent(bar.ax.xaxis, "%" if values.format == "percent" else "")


def _draw_tiles(axes: Axes, heat_map: HeatMap, scale: Normalize, panels_across: int) -> AxesImage:
    colors = CHANGE if heat_map.is_matchups else AMOUNT
    heat = np.full((len(heat_map.rows.names), len(heat_map.columns.names)), np.nan)
    letters = max((len(line) for t in heat_map.tiles for line in t.label.split("\n")), default=0)
    size = min(9.5, 440 / panels_across / heat.shape[1] / max(3, letters))
    for tile in heat_map.tiles:
        heat[tile.row, tile.column] = tile.value
        ink = ink_on(colors(scale(tile.value))) if np.isfinite(tile.value) else MUTED
        axes.text(tile.column, tile.row, tile.label, ha="center", va="center", color=ink, size=size)
        if tile.is_framed:
            corner = tile.column - 0.47, tile.row - 0.47
            axes.add_patch(Rectangle(corner, 0.94, 0.94, fill=False, color=RED, linewidth=1.8))
    if heat_map.is_matchups:
        return axes.imshow(heat, colors, scale, aspect="auto")
    return axes.imshow(heat, colors, scale, aspect="auto", origin="lower")


def _set_up_axes(axes: Axes, heat_map: HeatMap) -> None:
    rows, columns = heat_map.rows.names, heat_map.columns.names
    axes.set_yticks(range(len(rows)), [label(name, 20) for name in rows])
    axes.set_xlabel(label(heat_map.columns.title))
    if heat_map.is_matchups:
        axes.set_xticks(range(len(columns)), [label(name, 14) for name in columns], size=8.5)
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)
    else:
        name_columns(axes, heat_map.columns)
