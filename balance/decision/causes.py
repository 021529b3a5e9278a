"""Where a problem comes from, as far as the game's measures show."""

from balance.analysis.effects import NOTABLE, size_of
from balance.analysis.quantities import Quantity
from balance.decision.readings import components_in, seat_name, standing_out
from balance.runs.manifest import Manifest
from balance.views import CellView, Fact
from balance.words import quoted_title, spaced

_RESULTS = ("score", "win", "rank")  # these restate who wins, so they explain nothing
_TELLING_HABIT = 0.3  # a smaller difference in a measure that gives no points is no likely cause


def cause_of(manifest: Manifest, cell: CellView, figure: Fact, goal: str) -> str:
    """Return a clause to follow the problem's own, or nothing if no measure shows a cause."""
    if figure.metric == "seat_gap":
        return _of_the_seats(manifest, cell)
    if figure.metric == "role_gap":
        return _of_the_roles(cell)
    if figure.metric == "largest_effect":
        return _of_a_component(manifest, cell, goal.partition(".")[0].removesuffix("_effect"))
    return ""


def _of_the_seats(manifest: Manifest, cell: CellView) -> str:
    """Name the measure on which the worst and the best seat surely differ most."""
    wins = sorted(cell.all("seat_win").values(), key=lambda win: win.estimate)
    seats, found = (wins[0].of, wins[-1].of), []
    measures = [m for m in manifest.game.measures_of("seats") if m.name not in _RESULTS]
    for measure in (m for m in measures if not (m.labels or m.dealt or m.warning)):
        worst, best = (cell.get(f"seat_{measure.name}", s).among(len(measures)) for s in seats)
        if worst.is_above(best.sure_high) or worst.is_below(best.sure_low):
            size = size_of(Quantity(measure.name, "", ""), worst, best)
            # What takes a seat out, or gives it points, says more than its other habits.
            directness = (2 if measure.name == "eliminated" else measure.source) * (size >= NOTABLE)
            found.append((directness, size, measure, worst, best))
    if not found:
        return ""
    directness, size, measure, worst, best = max(found, key=lambda one: one[:2])
    if size < (NOTABLE if directness else _TELLING_HABIT) or worst.plain == best.plain:
        return ""
    last, first = (seat_name(cell, seat) for seat in seats)
    title = quoted_title(measure.description or spaced(measure.name))
    if measure.kind == "flag":
        return (
            f"{title} applies to {last} in {worst.plain} of games, and to {first} in {best.plain}"
        )
    if measure.source:
        return f"{first} gets {best.plain} points for {title}, and {last} {worst.plain}"
    return f"they differ most in {title}, with {best.plain} against {worst.plain}"


def _of_the_roles(cell: CellView) -> str:
    pairs = [win for win in cell.all("matchup_win").values() if win.is_above(cell.fair)]
    if not pairs:
        return ""
    most = max(pairs, key=lambda win: win.estimate)
    one, _, other = most.of.partition(" v ")
    return f"the most uneven match is “{one}” against “{other}”, at {most.plain}"


def _of_a_component(manifest: Manifest, cell: CellView, table: str) -> str:
    """Name the row's cost or points. A high cost does not explain why a row is strong."""
    found = components_in(manifest, cell, table)
    if not found or (first := standing_out(found)).cost is None:
        return ""
    costs = sorted(c.cost for c in found.components if c.cost is not None)
    usual, column = costs[len(costs) // 2], spaced(found.table.cost_column)
    is_strong, is_a_price = first.effect.estimate > found.typical, column in ("cost", "price")
    if first.cost == usual or (is_a_price and is_strong == (first.cost > usual)):
        return ""
    return f"it has {first.cost:g} in the column “{column}”, where the median is {usual:g}"
