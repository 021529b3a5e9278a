"""Zug nach Westen in a report: the boards and tiles played, the winners' traffic, one game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance import drawing
from balance.engine import Array, Match
from balance.games.zug_nach_westen import hexagons
from balance.games.zug_nach_westen.packing import inner_tracks
from balance.games.zug_nach_westen.position import cell_names
from balance.games.zug_nach_westen.records import (
    CROSSINGS,
    EDGES,
    FIRST_LAND,
    GROUPS,
    HIDDEN,
    PENINSULA,
    RIVER,
    STRAIGHT_BRIDGE,
    WATER,
    WORKING,
    has,
    is_station,
    pattern_of,
)
from balance.games.zug_nach_westen.tiles import ALL_TRACKS
from balance.sections import (
    Block,
    Finding,
    Kind,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, RunView, extremes
from balance.words import listed, sentence

_LAND, _FACE_DOWN, _STATION = "#f5efdf", "#d9dce1", "#f0d58c"
_WATER, _WATER_FACE_DOWN = "#a9d6f2", "#9fb6c9"
_BEING_LAID = "#f7b9a8"  # the tile in hand goes here
_POINTS_PER_INCH = 72
_TILES_ABREAST = 12
_MOST_ROWS_SHOWN = 16  # a longer table is folded away
_FEWEST_WINS = 30  # a pattern needs this many wins to be named in a finding

_READINGS = {
    "same-width": (
        "the board keeps its columns whatever the river's length, so the race stays as long and "
        "the number of tiles follows the rows"
    ),
    "same-box": (
        "the board keeps its land tiles whatever the river's length, so a longer river makes a "
        "narrower board and a shorter race"
    ),
}


def sections(view: RunView) -> Iterator[Section]:
    yield _boards(view)
    yield _river(view)
    if view.main.capped < view.main.games:
        yield _traffic(view.main)
        yield _patterns(view.main)
    else:
        text = f"No game finished {view.main.with_players}, so there is no winner's way to show."
        yield Section("The winner's way", [text])


def _boards(view: RunView) -> Section:
    boards, mixes = {}, {}
    for cell in view.cells:
        facts, groups = cell.facts, cell.facts["groups"]
        sizes = cell.parameters["river_length"], facts["race"], facts["courses"]
        boards[cell.variant, cell.parameters["board"], *(f"{n:,}" for n in sizes)] = cell
        river = [pattern["count"] for pattern in facts["patterns"][WATER:FIRST_LAND]]
        counts = *(groups[group] for group in GROUPS), sum(groups.values())
        mixes[cell.variant, *map(str, counts), "/".join(map(str, [*river[1:], river[0]]))] = cell
    readings = list(dict.fromkeys(cell.parameters["board"] for cell in view.cells))
    meant = [f"with board = {reading} {_READINGS[reading]}" for reading in readings]
    findings = []
    if len({cell.parameters["river_length"] for cell in view.cells}) > 1:
        findings.append(Finding(" ".join(map(sentence, meant)), Kind.SIDE_EFFECT))
    board_columns = ["Variant", "Board", "River", "Steps between stations", "River courses"]
    mix_columns = ["Variant", *(group.capitalize() for group in GROUPS), "Land", "River"]
    blocks: list[Block] = [
        " ".join(map(sentence, meant)),
        ReportTable(board_columns, _rows(boards, view), 2),
        "These are the tiles really played, reserves included, after scaling each mix to its "
        "board. River tiles are straight bridges, curved bridges, peninsulas and water.",
        ReportTable(mix_columns, _rows(mixes, view)),
        _box(view.main),
    ]
    return Section("Boards and tiles", blocks, findings)


def _box(cell: CellView) -> Picture:
    tiles = [(at, tile) for at, tile in enumerate(cell.facts["patterns"]) if tile["count"]]
    places = [divmod(index, _TILES_ABREAST) for index in range(len(tiles))]
    middles = np.array([(1.5 * column, -1.8 * row) for row, column in places])

    def draw(figure: Figure) -> None:
        axes = drawing.board_axes(figure)
        hexagons.draw_cells(
            axes, middles, [_WATER if at < FIRST_LAND else _LAND for at, _ in tiles]
        )
        for middle, (_, tile) in zip(middles, tiles, strict=True):
            lines = (hexagons.curve(middle, track) for track in tile["tracks"])
            hexagons.draw_lines(axes, lines, drawing.INK, 1.1)
            name = f"{tile['name'].removesuffix(' bridge')}\n×{tile['count']}"
            axes.text(middle[0], middle[1] - 0.62, name, ha="center", va="top", size=7.5)
        axes.set(xlim=(-0.8, 1.5 * _TILES_ABREAST - 0.7), ylim=(middles[-1, 1] - 1.3, 0.7))

    caption = f"The tiles in the box, {cell.with_players}. River tiles are blue."
    return Picture("tiles", caption, draw, 0.2 + 0.71 * (places[-1][0] + 1), is_wide=True)


def _rows(rows: Mapping[Any, CellView], view: RunView) -> list[list[str]]:
    """Return the rows of a table of variants.

    A variant that differs between player counts gets a row for each form.
    """
    names = [row[0] for row in rows]
    table = []
    for (name, *figures), cell in rows.items():
        alike = (c for c in view.cells if c.variant == name and c.facts == cell.facts)
        counts = listed([str(other.players) for other in alike])
        table.append([name + (f" ({counts} players)" if names.count(name) > 1 else ""), *figures])
    return table


def _river(view: RunView) -> Section:
    means = [*CROSSINGS[1:], CROSSINGS[0]]
    rows = [
        [
            f"{cell.variant}, {cell.players} players{cell.aside}",
            cell.get("first_crossing_round"),
            *(cell.get("first_crossing", way) for way in means),
        ]
        for cell in view.cells
    ]
    folded = "First crossings" if len(rows) > _MOST_ROWS_SHOWN else ""
    text = "When and how a locomotive first reaches the west bank. Rounds are of games with one."
    table = ReportTable(
        ["Played", "Round", *map(str.capitalize, means[:-1]), "Not crossed"], rows, 1, folded
    )
    cell, findings = view.main, []
    if cell.get("first_crossing_round").n >= _FEWEST_WINS:
        shares = [(way, cell.get("first_crossing", way)) for way in CROSSINGS[1:]]
        ways = listed([f"by {way} in {share}" for way, share in shares if share.estimate > 0])
        finding = (
            f"{cell.with_players} the river is first crossed in round "
            f"{cell.get('first_crossing_round')} on average: {ways} of games{cell.aside}"
        )
        facts = [cell.get("first_crossing_round"), *(share for _, share in shares)]
        findings.append(Finding(sentence(finding), Kind.DESCRIPTION, facts))
    return Section("The river", [text, table], findings)


def _layout(facts: Mapping[str, Any]) -> tuple[Array, float, float]:
    """Return the cells' centres, a cell's width in points, and the picture's height in inches."""
    middles = hexagons.centres(facts["places"])
    wide, high = np.ptp(middles, axis=0) + 1.6
    inches = min(drawing.WIDTH / wide, drawing.WIDTH / high)
    return middles, inches * _POINTS_PER_INCH, 0.8 + inches * high


def _traffic(cell: CellView) -> Section:
    facts, shares = cell.facts, cell.all("track_on_way")
    middles, scale, height = _layout(facts)
    tracks = list(inner_tracks(facts["places"]))
    rates = np.nan_to_num(drawing.values_of(shares[name] for name in cell.members["tracks"]))

    def draw(figure: Figure) -> None:
        axes = drawing.board_axes(figure)
        shades = [_STATION if at in facts["stations"] else "#f4f5f7" for at in range(len(middles))]
        hexagons.draw_cells(axes, middles, shades, drawing.FAINT)
        colors = drawing.color_scale(axes, rates.max(), "Winners who passed this way")
        order = [index for index in np.argsort(rates) if rates[index] > 0]
        lines = (hexagons.curve(middles[tracks[i][0]], ALL_TRACKS[tracks[i][1]]) for i in order)
        widths = scale * (0.014 + 0.15 * rates[order] / (rates.max() or 1))
        hexagons.draw_lines(axes, lines, colors.to_rgba(rates[order]), widths)
        hexagons.name_stations(axes, middles, facts["stations"], scale)
        axes.margins(0.01)

    caption = (
        f"The ways that winners took, {cell.with_players}{cell.aside}. The river takes "
        "another course in each deal, so it is not drawn."
    )
    return Section("The winner's way", [Picture("traffic", caption, draw, height, is_wide=True)])


def _patterns(cell: CellView) -> Section:
    patterns = {p["name"]: p for p in cell.facts["patterns"][STRAIGHT_BRIDGE:] if p["count"]}
    used = {name: cell.get("tile_on_way", name) for name in patterns}
    ranked = sorted(patterns, key=lambda name: -used[name].estimate)

    def draw(figure: Figure) -> None:
        icons, bars = figure.subplots(1, 2, width_ratios=(1, 16))
        drawing.ranked_bars(bars, {f"{n} (×{patterns[n]['count']})": used[n] for n in ranked})
        bars.set_xlabel("Wins in which one such tile lies on the winner's way")
        bars.tick_params(labelsize=9)
        middles = np.array([(0, -1.2 * place) for place in range(len(ranked))])
        hexagons.draw_cells(icons, middles, _LAND, drawing.FAINT)
        for middle, name in zip(middles, ranked, strict=True):
            lines = (hexagons.curve(middle, track) for track in patterns[name]["tracks"])
            hexagons.draw_lines(icons, lines, drawing.INK, 0.8)
        icons.set(xlim=(-0.7, 0.7), ylim=(-1.2 * (len(ranked) - 0.4), 1.2 * 0.6))
        icons.set_axis_off()

    rows = [
        [name, str(patterns[name]["count"]), used[name], cell.get("pattern_on_way", name)]
        for name in ranked
    ]
    columns = ["Pattern", "Tiles", "One tile is on the way", "Any tile is on the way"]
    caption = (
        f"How often a tile of each pattern lies on the winner's way, {cell.with_players}"
        f"{cell.aside}. A track is named by its two edges, from 0 in the east anticlockwise."
    )
    river = {pattern["name"] for pattern in cell.facts["patterns"][:FIRST_LAND]}
    ends, findings = extremes({name: used[name] for name in ranked if name not in river}), []
    if ends and cell.games - cell.capped >= _FEWEST_WINS:
        most, least = ends
        text = (
            f"{cell.with_players} one land tile lies on the winner's way in {used[most]} of wins "
            f"if its pattern is {most}, and in {used[least]} if it is {least}{cell.aside}"
        )
        findings.append(Finding(sentence(text), Kind.PLAIN_DETAIL, [used[most], used[least]]))
    picture = Picture("patterns", caption, draw, 0.8 + 0.27 * len(ranked))
    return Section(
        "Tile patterns", [picture, ReportTable(columns, rows, 1, "All patterns")], findings
    )


def draw_game(match: Match, bots: Sequence[str], viewer: int | None = None) -> Picture:
    state, rules, facts = match.state, match.rules, match.setup.facts
    middles, scale, height = _layout(facts)
    winners = [seat for seat in range(rules.players) if state.locomotive[seat] == rules.kansas_city]

    def draw(figure: Figure) -> None:
        axes = drawing.board_axes(figure)
        hexagons.draw_cells(axes, middles, [_shade(match, cell) for cell in range(rules.cells)])
        for place, seat in enumerate(winners):
            way = (
                hexagons.curve(middles[cell], track)
                for cell in range(rules.cells)
                for number, track in enumerate(ALL_TRACKS)
                if has(state.way_tracks[seat, cell], number)
            )
            hexagons.draw_lines(axes, way, (drawing.color(seat), 0.6), scale * 0.24 / (1 + place))
        _draw_tiles(axes, match, middles, scale)
        _draw_pieces(axes, match, middles, scale)
        hexagons.name_stations(axes, middles, facts["stations"], scale)
        drawing.legend_of(figure, match, bots, viewer)
        signs = {"Locomotive": ("o", drawing.MUTED), "Crew": ("^", drawing.MUTED)}
        signs |= {"Land": ("h", _LAND), "Hidden land": ("h", _FACE_DOWN)}
        drawing.key_below(
            figure, signs | {"River": ("h", _WATER), "Hidden river": ("h", _WATER_FACE_DOWN)}
        )
        axes.margins(0.01)

    caption = "The board at the end. Circles are locomotives, triangles crews, grey tiles hidden."
    way = " The band is the winner's way; it leaves the tracks where a tile was turned."
    return Picture("board", caption + way if winners else caption, draw, height, is_wide=True)


def _shade(match: Match, cell: int) -> str:
    state, hidden = match.state, match.state.face[cell] == HIDDEN
    if hidden and state.stage == WORKING and cell == state.site and not state.over:
        return _BEING_LAID
    if match.state.bank[cell] == RIVER:
        return _WATER_FACE_DOWN if hidden else _WATER
    return _STATION if is_station(match.rules, cell) else _FACE_DOWN if hidden else _LAND


def _draw_tiles(axes: Axes, match: Match, middles: Array, scale: float) -> None:
    lines = []
    for cell, name in enumerate(cell_names(match.setup.facts["places"])):
        face, (x, y) = match.state.face[cell], middles[cell]
        laid = (track for track in ALL_TRACKS if has(match.rules.exits[face, track[0]], track[1]))
        lines += [hexagons.curve(middles[cell], track) for track in laid]
        label = f"{name} P" if pattern_of(face) == PENINSULA else name
        axes.text(x, y + 0.41, label, ha="center", va="center", size=scale / 8, c=drawing.MUTED)
    hexagons.draw_lines(axes, lines, drawing.INK, scale * 0.03)


def _draw_pieces(axes: Axes, match: Match, middles: Array, scale: float) -> None:
    state, rules = match.state, match.rules
    for seat in range(rules.players):
        cell, crew = state.locomotive[seat], state.crew[seat]
        beside = np.array([0.2 * (seat - (rules.players - 1) / 2), -0.36])
        track = [edge for edge in range(EDGES) if has(state.track[seat], edge)]
        if is_station(rules, cell):
            place = middles[cell] + beside
        elif len(track) > 2:
            place = middles[cell]
        else:
            place = hexagons.curve(middles[cell], track)[5]
        aside = beside * (1, -1) if is_station(rules, crew) else (0, -0.36)
        for (x, y), marker in ((place, "o"), (middles[crew] + aside, "^")):
            style: Any = {"color": drawing.color(seat), "edgecolors": "white", "zorder": 4}
            axes.scatter(x, y, s=(scale * 0.26) ** 2, marker=marker, **style)
