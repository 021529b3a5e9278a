"""The charts of seats, bots, lengths, scores and endings. The report and the page share them.

Each has a panel for every player count among its cells, and a series for every variant.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from balance.charts import Axis, Bars, Chart, Dots, Histogram, Plot, Point, Series, Stacks
from balance.charts.colors import Tone
from balance.charts.common import cell_title, series_of
from balance.runs.manifest import MeasureInfo
from balance.views import CellView, Estimate
from balance.words import capital, spaced

_MOST_BINS = 60
_MOST_LABELLED_SEATS = 14
_ROOM_FOR_A_LABEL = 0.05  # a bar needs this share of the whole length to hold a label


def _by_count(cells: Sequence[CellView]) -> list[list[CellView]]:
    counts = dict.fromkeys(cell.players for cell in cells)
    return [[cell for cell in cells if cell.players == count] for count in counts]


def _seats_panel(kind: type[Plot], cell: CellView, series: Sequence[Series]) -> Plot:
    seats = Axis("Seat", names=[str(seat + 1) for seat in range(cell.players)])
    values = Axis("Win share of finished games", "percent", line=cell.fair)
    return kind(series, seats, values, cell_title(cell), width=cell.players)


def seats_chart(cells: Sequence[CellView], kind: type[Plot] = Bars) -> Chart:
    has_room = kind is Bars and sum(cell.players for cell in cells) <= _MOST_LABELLED_SEATS

    def point(place: int, win: Estimate) -> Point:
        fits = has_room and win.estimate > _ROOM_FOR_A_LABEL
        return Point.of(place, win, label=f"{100 * win.estimate:.1f}" if fits else "")

    def wins(cell: CellView) -> Series:
        seats = enumerate(cell.all("seat_win").values())
        return Series([point(place, win) for place, win in seats], cell.variant)

    return Chart([_seats_panel(kind, own[0], [*map(wins, own)]) for own in _by_count(cells)])


def seats_by_player_chart(
    wins: Sequence[tuple[CellView, Mapping[str, Sequence[Estimate]]]], kind: type[Plot]
) -> Chart:
    """Chart the seats' win shares in each cell, with a series for each named player."""
    panels = []
    for cell, by_player in wins:
        series = [series_of(shares, name) for name, shares in by_player.items()]
        panels.append(_seats_panel(kind, cell, series))
    return Chart(panels)


def bots_chart(cells: Sequence[CellView]) -> Chart:
    def wins(cell: CellView, bot: str) -> list[Estimate]:
        return [cell.get("bot_seat_win", f"{bot}@{seat + 1}") for seat in range(cell.players)]

    return seats_by_player_chart([(c, {b: wins(c, b) for b in c.bots}) for c in cells], Dots)


def histogram_chart(cells: Sequence[CellView], name: str, across: str, counted: str) -> Chart:
    """Chart one of the cells' histograms. `counted` says what it counts, such as "games"."""
    seen = [value for cell in cells for value in cell.histograms[name]] or [0]
    least, span = round(min(seen)), round(max(seen)) - round(min(seen)) + 1
    width = -(-span // _MOST_BINS)

    def shares(cell: CellView) -> Series:
        counts = Counter[int]()
        for value, count in cell.histograms[name].items():
            counts[(round(value) - least) // width] += count
        total, bins = max(1, counts.total()), range(-(-span // width))
        points = [Point(least + n * width + (width - 1) / 2, counts[n] / total) for n in bins]
        return Series(points, cell.variant)

    values = Axis(f"Share of {counted}" + (f", per {width}" if width > 1 else ""), "percent")
    return Chart(
        [
            Histogram([*map(shares, group)], Axis(across, "whole"), values, cell_title(group[0]))
            for group in _by_count(cells)
        ]
    )


def length_chart(cells: Sequence[CellView]) -> Chart:
    return histogram_chart(cells, "rounds", "Rounds", "games")


def sources_chart(bars: Mapping[str, Sequence[Estimate]], sources: Sequence[MeasureInfo]) -> Chart:
    """Chart where points come from. Each of the bars has an estimate for every source."""
    longest = max(sum(abs(points.estimate) for points in bar) for bar in bars.values())

    def point(place: int, points: Estimate) -> Point:
        fits = abs(points.estimate) > _ROOM_FOR_A_LABEL * longest
        return Point.of(place, points, label=f"{points.estimate:.0f}" if fits else "")

    series = [
        Series([point(place, bar[n]) for place, bar in enumerate(bars.values())], one.description)
        for n, one in enumerate(sources)
    ]
    places, values = Axis(names=list(bars)), Axis("Mean points of a seat")
    return Chart([Stacks(series, places, values, in_rows=True)])


def ending_shares(cell: CellView) -> dict[str, Estimate]:
    return {**cell.all("end"), "capped": cell.get("unfinished")}


def endings_chart(cells: Sequence[CellView]) -> Chart:
    endings = list(ending_shares(cells[0]))

    def shares(cell: CellView, is_alone: bool) -> Series:
        """Return a series with the share of each ending in this cell.

        Capped games are red, unless the colours must tell variants apart.
        """
        own, tones = ending_shares(cell), {"capped": Tone.MISSED} if is_alone else {}
        points = [
            Point.of(place, own.get(ending, Estimate()), tone=tones.get(ending))
            for place, ending in enumerate(endings)
        ]
        return Series(points, cell.variant)

    places = Axis(names=[capital(spaced(ending)) for ending in endings])
    values = Axis("Share of games", "percent", limits=(0, 1.02))
    panels = []
    for group in _by_count(cells):
        series = [shares(cell, len(group) == 1) for cell in group]
        panels.append(Bars(series, places, values, cell_title(group[0]), in_rows=True))
    return Chart(panels)
