"""What a seat gains by what chance deals it. The deal is a randomised experiment already."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from balance import drawing
from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import MOST_UNFINISHED
from balance.runs.manifest import GameInfo
from balance.sections import (
    COMPONENTS,
    OVERVIEW,
    VERDICT,
    Block,
    Claim,
    Finding,
    Grade,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, Estimate, Fact, RunView
from balance.words import counted, sentence, spaced

TOLERANCE = 0.03  # of win share, either way


def dealt_metrics(game: GameInfo) -> dict[str, str]:
    """By the metric of their win shares, the things that chance deals."""
    metrics = {f"{m.name}_win": spaced(m.name) for m in game.measures if m.dealt}
    return metrics | {tally.name: spaced(tally.of) for tally in game.tallies if tally.dealt}


def dealt_effects(game: GameInfo, cell: CellView) -> Iterator[tuple[str, dict[str, Fact]]]:
    """For each thing that chance deals, its members' win shares less a fair one, best first."""
    for metric, what in dealt_metrics(game).items():
        if effects := _effects(cell, metric):
            yield what, effects


def _effects(cell: CellView, metric: str) -> dict[str, Fact]:
    wins = sorted((win for win in cell.all(metric).values() if win.n), key=lambda w: -w.estimate)
    effects = (win.mapped(lambda share: share - cell.fair) for win in wins)
    return {e.of: replace(e, metric=f"{metric}_effect", change=True) for e in effects}


def dealt_sections(game: GameInfo, view: RunView) -> Iterator[Section]:
    for number, (metric, what) in enumerate(dealt_metrics(game).items(), 1):
        cells = [cell for cell in view.baselines if _effects(cell, metric) and cell.players > 1]
        if not cells:
            continue
        shown = next((cell for cell in cells if cell is view.main), cells[0])
        caption = (
            f"A seat's win share when it is dealt each one, less a fair share, {shown.with_players}"
            f"{shown.aside}. Chance alone deals them, so this is their true effect. Blue and "
            "orange are beyond doubt, allowing for their number."
        )
        picture = effects_picture(f"dealt-{number}", caption, _effects(shown, metric))
        by_cell = [_effects(cell, metric) for cell in cells]
        rows = [[of, *(e.get(of, Estimate()) for e in by_cell)] for of in _effects(shown, metric)]
        columns = ["Dealt", *(counted(cell.players, "player") for cell in cells)]
        blocks: list[Block] = [picture, ReportTable(columns, rows, folded="As a table")]
        findings = [replace(_finding(view, c, metric, what), picture=picture.name) for c in cells]
        yield Section(f"The deal: {what}", blocks, findings)


def _finding(view: RunView, cell: CellView, metric: str, what: str) -> Finding:
    effects, noun = list(_effects(cell, metric).values()), what.removesuffix("s")
    best, worst = (cell.get(metric, effect.of) for effect in (effects[0], effects[-1]))
    outside = [e for e in effects if e.is_above(TOLERANCE) or e.is_below(-TOLERANCE)]
    grade: Grade = "a problem" if outside else "undecided"
    if all(e.low >= -TOLERANCE and e.high <= TOLERANCE for e in effects):
        grade = "fine"
    if cell.is_degenerate or cell.capped > MOST_UNFINISHED * cell.games:
        grade = "undecided"
    claims = [_claim(cell, win, noun, grade) for win in (best, worst)]
    text = "a seat that is dealt the {} “{}” wins {}, and one with “{}” {}"
    told = text.format(noun, best.of, best, worst.of, worst)
    brief = text.format(noun, best.of, best.plain, worst.of, worst.plain)
    if not best.is_above(worst.sure_high):
        told = brief = f"no {noun} is shown to be better to be dealt than another"
    elif grade == "fine":
        brief = f"the {noun} that a seat is dealt matters little"
        brief += f" ({worst.plain} to {best.plain} of wins)"
    limit = f"{100 * TOLERANCE:g} {POINTS}"
    if outside:
        told += f". Of {len(effects)}, {len(outside)} surely move its chance by over {limit}"
    importance = VERDICT + 0.5 if grade == "a problem" else OVERVIEW
    return Finding(
        sentence(f"{cell.with_players} {told}{cell.aside}"),
        importance + 0.1 * (cell is view.main),
        [best, worst],
        {"a problem": "matters", "fine": "hardly matters"}.get(grade, "not shown"),
        brief=view.at_count(cell) + brief,
        advice=f"Weaken “{best.of}” or strengthen “{worst.of}”." if outside else "",
        topic=COMPONENTS,
        grade=grade,
        claims=claims,
    )


def _claim(cell: CellView, win: Fact, noun: str, grade: Grade) -> Claim:
    label = f"the win share with the {noun} “{win.of}”"
    if grade == "fine":
        return Claim(win, label, cell.fair - TOLERANCE, cell.fair + TOLERANCE)
    if win.is_above(cell.fair) or win.is_below(cell.fair):
        return Claim.effect(win, label, cell.fair)
    return Claim.about(win, label)


def effects_picture(name: str, caption: str, effects: Mapping[str, Estimate]) -> Picture:
    return Picture(name, caption, partial(_draw, effects=effects), 1.0 + 0.2 * len(effects))


def _draw(figure: Figure, effects: Mapping[str, Estimate]) -> None:
    axes = figure.subplots()
    drawing.ranked_bars(axes, effects, drawing.shades_around(effects.values(), 0))
    axes.axvline(0, color=drawing.INK, linewidth=0.8)
    axes.set_xlabel("Win share (percentage points)")
    axes.tick_params(labelsize=9)
    drawing.as_percent(axes.xaxis, "")
