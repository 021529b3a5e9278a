"""Components' effects on winning: ranked, and against their costs."""

from collections.abc import Mapping
from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance import drawing
from balance.analysis.components import Component, ComponentSet
from balance.sections import Picture
from balance.views import Estimate
from balance.words import capital, spaced

MOST_PICTURED = 64
_MOST_NAMED = 14  # with more, only the strongest and the weakest are named
_AXIS = "Win share (percentage points)"
_SHADES = {"too strong": drawing.BLUE, "too weak": drawing.ORANGE}
_KEY = "Green is within the tolerance. Blue is surely too strong, and orange surely too weak."


def effects_picture(name: str, caption: str, effects: Mapping[str, Estimate]) -> Picture:
    """Blue and orange are for those that surely differ from zero."""
    shades = drawing.shades_around(effects.values(), 0)
    draw = partial(_draw_bars, effects=effects, shades=shades, band=None)
    return Picture(name, caption, draw, 1.0 + 0.2 * len(effects))


def ranking_picture(name: str, found: ComponentSet) -> Picture:
    """Of a very large table, both ends."""
    shown = found.judged
    if len(shown) > MOST_PICTURED:
        shown = shown[: MOST_PICTURED // 4] + shown[-MOST_PICTURED // 4 :]
    if found.method == "dealt":
        caption = f"A seat's win share when it is dealt each {found.noun}, less a fair share"
    elif found.method == "drawn":
        caption = f"A seat's win share after it draws each {found.noun}, less that after any draw"
    else:
        caption = f"A seat's win share when it must take a {found.noun}, less that when it may not"
    effects = {component.name: component.effect for component in shown}
    draw = partial(_draw_bars, effects=effects, shades=[*map(_shade, shown)], band=_band(found))
    caption += f", {found.cell.with_players}{found.cell.aside}. {_KEY}"
    return Picture(name, caption, draw, 1.0 + 0.2 * len(shown))


def cost_picture(name: str, found: ComponentSet) -> Picture:
    caption = f"Each {found.noun}'s effect against its {spaced(found.table.cost_column)}. {_KEY}"
    return Picture(name, caption, partial(_draw_against_cost, found=found), 3.6)


def _shade(component: Component) -> str:
    return _SHADES.get(component.verdict, drawing.GRAY)


def _band(found: ComponentSet) -> tuple[float, float]:
    return found.typical - found.tolerance, found.typical + found.tolerance


def _draw_bars(
    figure: Figure,
    effects: Mapping[str, Estimate],
    shades: list[str],
    band: tuple[float, float] | None,
) -> None:
    axes = figure.subplots()
    drawing.ranked_bars(axes, effects, shades)
    axes.axvline(0, color=drawing.INK, linewidth=0.8)
    if band:
        drawing.target_band(axes, *band, upright=True)
    axes.set_xlabel(_AXIS)
    axes.tick_params(labelsize=9)
    drawing.as_percent(axes.xaxis, "")


def _draw_against_cost(figure: Figure, found: ComponentSet) -> None:
    axes = figure.subplots()
    shown = [component for component in found.judged if component.cost is not None]
    named = shown if len(shown) <= _MOST_NAMED else [*shown[:2], shown[-1]]
    costs = [component.cost or 0 for component in shown]
    for component, cost in zip(shown, costs, strict=True):
        effect = component.effect
        whiskers = drawing.whiskers([effect])
        axes.errorbar(cost, effect.estimate, whiskers, fmt="o", color=_shade(component), ms=5)
        if component in named:
            side = -1 if cost > (min(costs) + max(costs)) / 2 else 1
            axes.annotate(
                drawing.label(component.name, 24, 1),
                (cost, effect.estimate),
                (6 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                size=8,
            )
    drawing.target_band(axes, *_band(found))
    axes.set(xlabel=capital(spaced(found.table.cost_column)), ylabel=_AXIS)
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(cost == int(cost) for cost in costs)))
    drawing.as_percent(axes.yaxis, "")
