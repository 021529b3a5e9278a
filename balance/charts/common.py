"""The charts and parts of charts that several questions build from estimates."""

from collections.abc import Iterable, Mapping, Sequence

from balance.charts import Axis, Bars, Chart, Format, HeatMap, Limits, Point, Series, Tile
from balance.charts.colors import Tone
from balance.views import CellView, Estimate
from balance.words import counted


def cell_title(cell: CellView) -> str:
    capped = f"\n{cell.capped:,} capped" if cell.capped else ""
    return f"{counted(cell.players, 'player')}{capped}"


def format_of(estimate: Estimate, in_points: bool = False) -> Format:
    """Return the format for an axis of such estimates. A change in a share is in points."""
    if not estimate.share:
        return "number"
    return "points" if in_points or estimate.change else "percent"


def series_of(estimates: Iterable[Estimate], name: str = "", color: str = "") -> Series:
    """Return a series with the estimates at the places 0, 1, 2 and so on."""
    return Series([Point.of(place, one) for place, one in enumerate(estimates)], name, color)


def tones_around(estimates: Iterable[Estimate], line: float) -> list[Tone]:
    """Say of each estimate whether it is surely above the line, surely below, or neither."""
    return [
        Tone.HIGH if one.is_above(line) else Tone.LOW if one.is_below(line) else Tone.NEUTRAL
        for one in estimates
    ]


def ranked_bars(
    estimates: Mapping[str, Estimate],
    axis: str,
    tones: Sequence[Tone] = (),
    *,
    title: str = "",
    line: float | None = None,
    target: Limits | None = None,
    in_points: bool = False,
) -> Bars:
    """Return a panel with a bar for each name, from the top down in the order given."""
    points = [
        Point.of(place, estimate, tone=tones[place] if tones else None)
        for place, estimate in enumerate(estimates.values())
    ]
    share = next((one for one in estimates.values() if one.share), Estimate())
    values = Axis(axis, format_of(share, in_points), line=line, target=target)
    return Bars([Series(points)], Axis(names=list(estimates)), values, title, in_rows=True)


def share_matrix(
    names: Sequence[str], shares: Mapping[tuple[str, str], Estimate], fair: float
) -> Chart:
    """Chart each row's share against each column, shaded by how far it is from a fair one."""
    tiles = []
    for (one, other), share in shares.items():
        if share.n and one in names and other in names:
            # The lean runs from −1 for no win, over 0 for a fair share, to 1 for every win.
            lean = (share.estimate - fair) / (1 - fair if share.estimate > fair else fair)
            label = f"{100 * share.estimate:.1f}%\n{100 * share.low:.1f}–{100 * share.high:.1f}"
            tiles.append(Tile(names.index(one), names.index(other), lean, label))
    axis = Axis(names=names)
    return Chart([HeatMap(tiles, axis, axis, Axis(limits=(-1.25, 1.25)), is_matchups=True)])
