"""Taschkent in a report: the cycle odds, the endings, the regions and the caravan."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from balance import drawing
from balance.charts import Axis, Chart, Point, Series, Stacks
from balance.charts.common import cell_title
from balance.engine import Match
from balance.games.taschkent.measures import ANY, TRIGGERS
from balance.games.taschkent.odds import cycles_section
from balance.games.taschkent.position import field_stock
from balance.games.taschkent.records import (
    ENDINGS,
    FIELD_NAMES,
    GOOD_NAMES,
    KALMYK,
    MAX_LINKS,
    NOWHERE,
)
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView, extremes
from balance.words import counted, round_percent, sentence

_TRIGGER_SHADES = (drawing.RED, drawing.GREEN, drawing.BLUE, drawing.ORANGE)
_CARAVAN_HEIGHT = 0.9  # inches
_TILE = 0.84  # a region's side, where the nearest two lie 1 apart
_NEARLY_ALL = 0.999  # the time axis stops once this share of the games that end has ended


def sections(view: RunView) -> Iterator[Section]:
    yield cycles_section(view)
    yield _endings(view)
    yield _elimination(view)
    yield _regions(view.main)
    yield _caravan(view)


def draw_game(match: Match, bots: Sequence[str], viewer: int | None = None) -> Picture:
    state, facts = match.state, match.setup.facts

    def draw(figure: Figure) -> None:
        axes, caravan = figure.subplots(2, 1, height_ratios=(_height(facts) - 0.8, _CARAVAN_HEIGHT))
        axes.set(aspect="equal")
        axes.set_axis_off()
        _draw_caravan(caravan, match)
        lines = [
            [
                f"{counted(state.huts[region], 'hut')}, room for",
                *(f"{state.demand[region, good]} {name}" for good, name in enumerate(GOOD_NAMES)),
            ]
            for region in range(match.rules.regions)
        ]
        places = _draw_regions(axes, facts, ["#f3f4f6"] * len(lines), lines)
        for region, (x, y) in enumerate(places):
            owners = [s for s in range(len(bots)) for _ in range(state.own_huts[s, region])]
            standing = state.posts[:, region] + state.resting[:, region]
            posts = [s for s in range(len(bots)) for _ in range(standing[s])]
            for seats, side, marker in ((owners, -0.35, "^"), (posts, 0.35, "s")):
                heights = y - 0.35 + np.arange(len(seats)) * min(0.09, 0.7 / max(len(seats), 1))
                shades = [drawing.color(seat) for seat in seats]
                axes.scatter([x + side] * len(seats), heights, 45, shades, marker=marker, zorder=4)
        for link, border in enumerate(state.link_border):
            if border != NOWHERE:
                here, there = places[facts["borders"][border]]
                good, along = link // MAX_LINKS, (there - here) / np.hypot(*(there - here))
                middle = (here + there) / 2 + 0.16 * (good - 1) * np.array([-along[1], along[0]])
                axes.scatter(middle[0], middle[1], 70, _TRIGGER_SHADES[good], marker="D", zorder=4)
        drawing.legend_of(figure, match, bots, viewer)
        links = {f"Link for {good}": ("D", _TRIGGER_SHADES[n]) for n, good in enumerate(GOOD_NAMES)}
        pieces = {"Hut": "^", "Post": "s", "Driver": "o"}
        drawing.key_below(figure, {n: (sign, drawing.MUTED) for n, sign in pieces.items()} | links)

    caption = (
        "The regions and the caravan. Triangles are players' huts, squares "
        "their posts, and diamonds trade links for iron (red), jade (green) and indigo (blue)."
    )
    return Picture("board", caption, draw, _height(facts) + _CARAVAN_HEIGHT + 0.4, is_wide=True)


def _draw_caravan(axes: Axes, match: Match) -> None:
    state, seats = match.state, range(match.rules.players)
    for field, name in enumerate(FIELD_NAMES):
        x = field + 0.3 if field == KALMYK else field
        axes.add_patch(Rectangle((x - 0.47, 0), 0.94, 1, fc="#f3f4f6", ec=drawing.MUTED))
        style: Any = {"ha": "center", "va": "center", "size": 7}
        axes.text(x, 0.78, drawing.label(name, 13), weight="bold", **style)
        axes.text(x, 0.46, field_stock(state, match.rules, field), **style)
        for seat in (seat for seat in seats if state.driver[seat] == field):
            axes.scatter(x - 0.3 + 0.2 * seat, 0.17, 60, color=drawing.color(seat))
    axes.set(xlim=(-0.5, KALMYK + 0.8), ylim=(-0.02, 1.02))
    axes.set_axis_off()


def _places(facts: Mapping[str, Any]) -> np.ndarray[Any, Any]:
    places = np.array(facts["positions"], float)
    gaps = np.abs(places[:, None] - places).max(axis=2)
    return places / gaps[gaps > 0].min() if len(places) > 1 else places


def _height(facts: Mapping[str, Any]) -> float:
    wide, high = np.ptp(_places(facts), axis=0) + 1
    return 0.8 + 0.8 * drawing.WIDTH * float(np.clip(high / wide, 0.3, 1.1))


def _draw_regions(
    axes: Axes, facts: Mapping[str, Any], shades: Any, lines: Sequence[Sequence[str]]
) -> np.ndarray[Any, Any]:
    places = _places(facts)
    size = float(np.clip(32 / (np.ptp(places, axis=0).max() + 1), 4, 10))
    for border in facts["borders"]:
        axes.plot(*places[border].T, color=drawing.MUTED, linewidth=1.5, zorder=1)
    for region, (place, shade) in enumerate(zip(places, shades, strict=True)):
        corner = tuple(place - _TILE / 2)
        axes.add_patch(Rectangle(corner, _TILE, _TILE, fc=shade, ec=drawing.MUTED, zorder=2))
        style: Any = {"ha": "center", "va": "center", "color": drawing.ink_on(shade), "size": size}
        axes.text(place[0], place[1] + 0.29, f"Region {region + 1}", weight="bold", **style)
        axes.text(place[0], place[1] - 0.07, "\n".join(lines[region]), **style)
    axes.autoscale_view()
    axes.margins(0.02)
    return places


def _ended_by(cell: CellView, trigger: str) -> np.ndarray[Any, Any]:
    """Return the share of games that the trigger has ended, by round from 1."""
    shares = cell.all("ended_by").items()
    return drawing.values_of(share for name, share in shares if name.startswith(f"{trigger}@"))


def _endings_chart(cells: Sequence[CellView]) -> Chart:
    totals = [_ended_by(cell, ANY) for cell in cells]
    last = max(np.argmax(t >= _NEARLY_ALL * t[-1]) + 2 if t[-1] else len(t) for t in totals)

    def ended(cell: CellView, ending: str, shade: str) -> Series:
        shares = _ended_by(cell, ending)[:last].tolist()
        return Series(
            [Point(number, share) for number, share in enumerate(shares, 1)], ending, shade
        )

    rounds = Axis("Action round", "whole")
    shares = Axis("Games that have ended", "percent", limits=(0, 1))
    return Chart(
        [
            Stacks(
                [ended(c, *one) for one in zip(ENDINGS, _TRIGGER_SHADES, strict=True)],
                rounds,
                shares,
                cell_title(c),
            )
            for c in cells
        ]
    )


def _endings(view: RunView) -> Section:
    cells = view.baselines
    rows = [
        [
            f"{cell.players}{cell.aside}",
            trigger,
            cell.get("end", trigger) if trigger != ANY else "",
            cell.get("ender_win", trigger),
            cell.get("ender_eliminated", trigger),
        ]
        for cell in cells
        for trigger in TRIGGERS
        if cell.get("ender_win", trigger).n
    ]
    columns = ["Players", "Trigger", "Games ended", "Who pulled it wins", "Is eliminated"]
    caption = "The chance that the game has ended by each action round, split by its trigger."
    blocks: list[Block] = [Picture("ended-by-round", caption, _endings_chart(cells))]
    if rows:
        blocks.append(ReportTable(columns, rows, 2))
    return Section("End triggers", blocks, list(_ender_finding(view.main)))


def _ender_finding(cell: CellView) -> Iterator[Finding]:
    win, fair = cell.get("ender_win", ANY), cell.fair
    if win.is_above(fair) or win.is_below(fair):
        text = (
            f"{cell.with_players} whoever triggers the end wins {win}, against a fair "
            f"{round_percent(fair)}{cell.aside}. That is a correlation, since players choose "
            "when to end the game"
        )
        yield Finding(sentence(text), Kind.NOTABLE_DETAIL, [win])


def _elimination(view: RunView) -> Section:
    seats = [str(seat + 1) for seat in range(view.baselines[-1].players)]
    rows = [
        [
            f"{cell.players}{cell.aside}",
            *(cell.get("seat_eliminated", seat) for seat in seats),
            cell.get("best_cards_eliminated"),
        ]
        for cell in view.baselines
    ]
    columns = ["Players", *(f"Seat {seat}" for seat in seats), "Best cards"]
    text = (
        "How often each seat is eliminated as the poorest, and how often an eliminated player has "
        "more points than the winner. Nobody is eliminated in a capped game."
    )
    cell, findings = view.main, []
    if (best := cell.get("best_cards_eliminated")).is_above(0) and best.estimate > 0:
        finding = (
            f"{cell.with_players} the player with the best cards is eliminated as the poorest in "
            f"{best} of games{cell.aside}"
        )
        findings.append(Finding(sentence(finding), Kind.DESCRIPTION, [best]))
    return Section("Elimination", [text, ReportTable(columns, rows)], findings)


def _regions(cell: CellView) -> Section:
    sold = cell.all("region_sales")

    def draw(figure: Figure) -> None:
        axes, amounts = drawing.board_axes(figure), drawing.values_of(sold.values())
        scale = drawing.color_scale(axes, amounts.max(), "Goods sold in a game", share=False)
        lines = [
            [
                f"huts at start: {huts}",
                *(f"{g}: {cell.get('sales', f'{g} in {region}').estimate:.1f}" for g in GOOD_NAMES),
            ]
            for region, huts in zip(sold, cell.facts["huts"], strict=True)
        ]
        _draw_regions(axes, cell.facts, scale.to_rgba(amounts), lines)

    rows = [
        [region, *(cell.get("sales", f"{g} in {region}") for g in GOOD_NAMES), total]
        for region, total in sold.items()
    ]
    findings = []
    if ends := extremes(sold):
        most, least = ends
        text = (
            f"{cell.with_players} the goods sold in a game run from {sold[most]} in {most} "
            f"down to {sold[least]} in {least}{cell.aside}"
        )
        findings.append(Finding(sentence(text), Kind.NOTABLE_DETAIL, [sold[most], sold[least]]))
    caption = f"Goods sold onto each region's huts in a game, {cell.with_players}{cell.aside}."
    table = ReportTable(["Region", *map(str.capitalize, GOOD_NAMES), "All"], rows, 1, "All sales")
    return Section(
        "Regions",
        [Picture("regions", caption, draw, _height(cell.facts), is_wide=True), table],
        findings,
    )


def _caravan(view: RunView) -> Section:
    cell = view.main

    def draw(figure: Figure) -> None:
        axes = drawing.board_axes(figure)
        visits = drawing.values_of(cell.all("field_visits").values())
        scale = drawing.color_scale(axes, visits.max(), "Visits in a game", share=False)
        for field, (name, shade) in enumerate(zip(FIELD_NAMES, scale.to_rgba(visits), strict=True)):
            x = field + 0.4 if field == KALMYK else field
            axes.add_patch(Rectangle((x - 0.47, 0), 0.94, 1.2, facecolor=shade))
            style: Any = {"ha": "center", "va": "center", "color": drawing.ink_on(shade)}
            axes.text(x, 0.8, name.replace(" ", "\n"), size=9, **style)
            axes.text(x, 0.22, f"{visits[field]:.1f}", weight="bold", **style)
        axes.set(xlim=(-0.5, KALMYK + 0.9), ylim=(0, 1.2))

    def table(first: str, metric: str, folded: str = "") -> ReportTable:
        rows = [[n, *(c.get(metric, n) for c in view.baselines)] for n in cell.all(metric)]
        return ReportTable(
            [first, *(f"{c.players} players{c.aside}" for c in view.baselines)], rows, 1, folded
        )

    caption = f"Visits to each field by all drivers, {cell.with_players}{cell.aside}."
    return Section(
        "Caravan and action cards",
        [
            Picture("caravan", caption, draw, 1.9),
            table("Field", "field_visits", "All visits"),
            "How often an action card is played once it has been drawn:",
            table("Action card", "action_card_used"),
            table("Action card", "action_card_plays", "Plays in a game"),
        ],
    )
