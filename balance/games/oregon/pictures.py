"""Oregon in a report: the buildings, and where farmers stand and score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle

from balance import drawing
from balance.charts import Chart
from balance.charts.common import ranked_bars
from balance.engine import NOBODY, NOTHING, Match
from balance.games.oregon.measures import GameMeasures
from balance.games.oregon.records import BUILDING_KEYS, BUILDING_NAMES, TERRAIN_LETTERS, TERRAINS
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView, extremes
from balance.words import counted, sentence

_NAMES = dict(zip(BUILDING_KEYS, BUILDING_NAMES, strict=True))
_SIGNS = ("Post", "Harb.", "Chur.", "Coal", "Gold", "Store", "Stat.")
_TERRAIN_COLORS = dict(
    zip(TERRAIN_LETTERS, ("#edf3e0", "#b9b2ab", "#e9cfa0", "#b5d9f2"), strict=True)
)
_FEWEST_FARMERS = 30  # for a cell's mean to be shown


def sections(view: RunView) -> Iterator[Section]:
    yield _buildings(view.main)
    yield _board(view.main)
    yield _markers_and_cases(view.baselines)


def draw_game(match: Match, bots: Sequence[str], viewer: int | None = None) -> Picture:
    facts, state = match.setup.facts, match.state

    def draw(figure: Figure) -> None:
        farmer = Line2D([], [], marker="o", color=drawing.MUTED, linestyle="none", markersize=8)
        pieces = {"farmer, with its points": farmer, "building": Patch(color=drawing.INK)}
        axes = _draw_terrain(figure, facts, "outside lower center", pieces)
        size = _font_size(facts)
        for cell, (x, y) in enumerate(_places(facts)):
            text = ""
            if state.farmer[cell] != NOBODY:
                axes.add_patch(Circle((x, y), 0.4, color=drawing.color(state.farmer[cell])))
                text = str(state.earned[cell])
            elif state.building[cell] != NOTHING:
                axes.add_patch(Rectangle((x - 0.45, y - 0.45), 0.9, 0.9, color=drawing.INK))
                text = _SIGNS[state.building[cell]]
            axes.text(x, y, text, ha="center", va="center", color="white", size=size)
        drawing.legend_of(figure, match, bots, viewer)

    caption = "The board at the end. Each farmer shows the points that it earned."
    return Picture("board", caption, draw, _height(facts), is_wide=True)


def _places(facts: Mapping[str, Any]) -> list[tuple[int, int]]:
    return [(x, y) for y, row in enumerate(facts["board"]) for x in range(len(row))]


def _height(facts: Mapping[str, Any]) -> float:
    return 1.5 + 6.4 * min(1.2, len(facts["board"]) / len(facts["board"][0]))


def _font_size(facts: Mapping[str, Any]) -> float:
    return min(10, 120 / max(len(facts["board"][0]), len(facts["board"]) / 1.2))


def _draw_terrain(
    figure: Figure, facts: Mapping[str, Any], legend_at: Any, pieces: dict[str, Any] | None = None
) -> Axes:
    axes, rows, symbols = figure.subplots(), facts["board"], facts["symbols"]
    width, height = len(rows[0]), len(rows)
    for x, y in _places(facts):
        shade = _TERRAIN_COLORS[rows[y][x]]
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=shade, ec="white", lw=0.6))
    edges = np.arange(len(symbols) + 1) / len(symbols)
    middles = (edges[1:] + edges[:-1]) / 2
    frame: Any = {"color": drawing.MUTED, "linewidth": 0.8, "clip_on": False}
    axes.vlines(edges * width - 0.5, -0.5, height - 0.5, **frame)
    axes.hlines(edges * height - 0.5, -0.5, width - 0.5, **frame)
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
    axes.set_xticks(range(width), [chr(ord("A") + x) for x in range(width)])
    axes.set_yticks(range(height), [str(y + 1) for y in range(height)])
    top, right = axes.secondary_xaxis("top"), axes.secondary_yaxis("right")
    top.set_ticks(middles * width - 0.5, symbols, rotation=0 if 2 * width > height else 90)
    right.set_ticks(middles * height - 0.5, symbols)
    for side in (axes, top, right):
        side.tick_params(length=0, labelsize=8.5)
        side.spines[:].set_visible(False)
    patches = [Patch(color=shade) for shade in _TERRAIN_COLORS.values()]
    signs = dict(zip(TERRAINS, patches, strict=True)) | (pieces or {})
    figure.legend(signs.values(), signs, loc=legend_at, ncols=len(signs), fontsize=8.5)
    return axes


def _map(cell: CellView, name: str, metric: str, title: str, caption: str) -> list[Block]:
    """Return the board with a disc on each cell that has enough games behind its figure."""
    estimates = zip(_places(cell.facts), cell.all(metric).values(), strict=True)
    fewest = 1 if metric == "cell_farmer" else _FEWEST_FARMERS
    shown = {(x, y): e for (x, y), e in estimates if e.n >= fewest and _is_land(cell, x, y)}
    if not shown:
        return []
    values, is_share = drawing.values_of(shown.values()), metric != "cell_points"

    def draw(figure: Figure) -> None:
        axes = _draw_terrain(figure, cell.facts, "outside upper center")
        scale = drawing.color_scale(axes, values.max(), title, is_share)
        if metric == "cell_win":
            _centre(scale, values, cell.fair)
        for place, value in zip(shown, values, strict=True):
            shade = scale.to_rgba(value)
            axes.add_patch(Circle(place, 0.37, fc=shade, ec="white", lw=0.6))
            ink = drawing.ink_on(shade)
            text = f"{100 * value:.0f}" if is_share else f"{value:.{int(value < 9.95)}f}"
            axes.text(*place, text, ha="center", va="center", c=ink, size=_font_size(cell.facts))

    caption = f"{caption}, {cell.with_players}{cell.aside}."
    if fewest > 1:
        caption += f" Cells settled fewer than {fewest} times have no figure."
    return [Picture(name, caption, draw, _height(cell.facts), is_wide=True)]


def _is_land(cell: CellView, x: int, y: int) -> bool:
    return cell.facts["board"][y][x] != "W"


def _centre(scale: ScalarMappable, values: np.ndarray, fair: float) -> None:
    reach = max(0.05, float(np.abs(values - fair).max()))
    scale.set_cmap(drawing.CHANGE)
    scale.set_norm(Normalize(fair - reach, fair + reach))
    assert scale.colorbar is not None
    drawing.as_percent(scale.colorbar.ax.xaxis)


def _buildings(cell: CellView) -> Section:
    yields = cell.all("building_yield")
    ranked = sorted(yields, key=lambda key: -yields[key].estimate if yields[key].n else 1)
    paid = {_NAMES[key]: yields[key] for key in ranked}
    chart = Chart([ranked_bars(paid, "Points that one building pays to all players in a game")])
    metrics = "building_yield", "building_count", "stack_emptied"
    rows = [[_NAMES[key], *(cell.get(metric, key) for metric in metrics)] for key in ranked]
    caption = (
        f"What each building pays, {cell.with_players}{cell.aside}. Stores and stations also "
        "activate markers, which are not counted here."
    )
    findings = []
    if ends := extremes(yields):
        most, least = ends
        text = (
            f"{cell.with_players} a {_NAMES[most]} pays out {yields[most].text('points')} in a "
            f"game and a {_NAMES[least]} {yields[least]}, markers aside{cell.aside}"
        )
        findings.append(Finding(sentence(text), Kind.NOTABLE_DETAIL, [yields[most], yields[least]]))
    table = ReportTable(["Building", "Points paid by one", "On the board", "Stack runs out"], rows)
    return Section("Buildings", [Picture("buildings", caption, chart), table], findings)


def _board(cell: CellView) -> Section:
    blocks = [
        *_map(
            cell,
            "farmers",
            "cell_farmer",
            "Games with a farmer on the cell",
            "Where farmers stand, in per cent of games",
        ),
        *_map(
            cell,
            "farmer-points",
            "cell_points",
            "Mean points of a farmer on the cell",
            "Where farmers score. A group counts for the farmer who completes it",
        ),
        *_map(
            cell,
            "farmer-wins",
            "cell_win",
            "Win share of the farmer's owner",
            "Where winners stand. This is a correlation: the owner's win share in per cent",
        ),
    ]
    points, findings = cell.all("cell_points"), []
    metrics = "cell_farmer", "cell_building", "cell_points", "cell_win"
    rows = [[name, *(cell.get(metric, name) for metric in metrics)] for name in points]
    columns = ["Cell", "Farmer", "Building", "Points of a farmer", "Owner wins"]
    blocks.append(ReportTable(columns, rows, 1, f"All {counted(len(rows), 'cell')}"))
    if ends := extremes(points, _FEWEST_FARMERS):
        most, least = ends
        text = (
            f"{cell.with_players} a farmer's mean earnings run from {points[most].text('points')} "
            f"on {most} down to {points[least]} on {least}{cell.aside}"
        )
        findings.append(Finding(sentence(text), Kind.PLAIN_DETAIL, [points[most], points[least]]))
    return Section("The board", blocks, findings)


def _markers_and_cases(cells: Sequence[CellView]) -> Section:
    def table(heading: str, metrics: Mapping[str, str]) -> ReportTable:
        rows = [[text, *(cell.get(name) for cell in cells)] for name, text in metrics.items()]
        return ReportTable(
            [heading, *(f"{cell.players} players{cell.aside}" for cell in cells)], rows
        )

    markers = {"jokers_used": "Jokers used", "extra_turns": "Extra turns taken"}
    cases = {
        name: spec.about.description
        for name, spec in GameMeasures.fields.items()
        if name in GameMeasures.__annotations__
    }
    return Section(
        "Markers and open cases",
        [
            table("For each player", markers),
            "The rules leave these cases open. The more often one arises, the more the results "
            "rest on our reading of it.",
            table("Share of games in which", cases),
        ],
    )
