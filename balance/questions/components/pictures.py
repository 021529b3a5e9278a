"""Components' effects on winning: ranked, and against their costs."""

from collections.abc import Mapping, Sequence

from balance.analysis.components import Component, ComponentSet
from balance.charts import Axis, Chart, Dots, Point, Series
from balance.charts.colors import Tone
from balance.charts.common import (
    ranked_bars,
    tones_around,
)
from balance.sections import Picture
from balance.views import Estimate
from balance.words import capital, spaced

MOST_PICTURED = 64
_MOST_NAMED = 14  # with more, only the strongest and the weakest are named
_AXIS = "Win share (percentage points)"
_TONES = {"too strong": Tone.HIGH, "too weak": Tone.LOW}
KEY = "Green is within the tolerance. Blue is surely too strong, and orange surely too weak."


def effects_picture(name: str, caption: str, effects: Mapping[str, Estimate]) -> Picture:
    """Chart effects on winning. Those that surely differ from zero are blue or orange."""
    bars = ranked_bars(effects, _AXIS, tones_around(effects.values(), 0), in_points=True)
    return Picture(name, caption, Chart([bars]))


def ranking_chart(found: ComponentSet, with_verdicts: bool = True) -> Chart:
    """Chart the components' effects, the strongest first. A very large table shows its ends."""
    shown = _ends(found.judged)
    effects = {component.name: component.effect for component in shown}
    tones = [_tone(component) if with_verdicts else Tone.NEUTRAL for component in shown]
    return Chart([ranked_bars(effects, _AXIS, tones, target=_band(found), in_points=True)])


def taken_chart(components: Sequence[Component]) -> Chart:
    """Chart how often each is taken when it is on offer. A very large table shows its ends."""
    taken = {component.name: component.taken for component in _ends(components)}
    return Chart([ranked_bars(taken, "Share of offers")])


def ranking_picture(name: str, found: ComponentSet) -> Picture:
    if found.method == "dealt":
        caption = f"A seat's win share when it is dealt each {found.noun}, less a fair share"
    elif found.method == "drawn":
        caption = f"A seat's win share after it draws each {found.noun}, less that after any draw"
    else:
        caption = f"A seat's win share when it must take a {found.noun}, less that when it may not"
    caption += f", {found.cell.where}{found.cell.aside}. {KEY}"
    return Picture(name, caption, ranking_chart(found))


def cost_picture(name: str, found: ComponentSet) -> Picture:
    shown = [component for component in found.judged if component.cost is not None]
    named = shown if len(shown) <= _MOST_NAMED else [*shown[:2], shown[-1]]
    points = [
        Point.of(one.cost or 0, one.effect, tone=_tone(one), label=one.name if one in named else "")
        for one in shown
    ]
    column, are_whole = spaced(found.table.cost_column), all(p.place % 1 == 0 for p in points)
    costs = Axis(capital(column), "whole" if are_whole else "number")
    dots = Dots([Series(points)], costs, Axis(_AXIS, "points", target=_band(found)))
    return Picture(name, f"Each {found.noun}'s effect against its {column}. {KEY}", Chart([dots]))


def _ends(components: Sequence[Component]) -> Sequence[Component]:
    if len(components) <= MOST_PICTURED:
        return components
    return [*components[: MOST_PICTURED // 4], *components[-MOST_PICTURED // 4 :]]


def _tone(component: Component) -> Tone:
    return _TONES.get(component.verdict, Tone.NEUTRAL)


def _band(found: ComponentSet) -> tuple[float, float]:
    return found.typical - found.tolerance, found.typical + found.tolerance
