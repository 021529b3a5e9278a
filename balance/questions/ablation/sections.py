"""The sections on restricted play, and on what is dealt at random."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from matplotlib.figure import Figure

from balance import drawing
from balance.analysis.quantities import POINTS
from balance.questions.ablation.analysis import Ban, bans, dealt_effects
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import VERDICT, Finding, Picture, ReportTable, Section
from balance.views import CellView, Estimate, RunView
from balance.words import listed, sentence


def sections(store: Store, view: RunView) -> Iterator[Section]:
    for cell, found in bans(view):
        changes = {ban.kind: ban.change for ban in found}
        caption = (
            "What one seat's win share changes by when it is banned from a kind of move, on the "
            "same deals. A ban yields when no other move is legal; it never applied if the bot "
            "had no choice, or never wanted that move."
        )
        picture = _effects(f"bans-{cell.number}", caption, changes)
        yield Section(
            f"Bans {cell.where}", [picture, bans_table(found)], list(_findings(cell, found))
        )
        yield from _dealt(store.manifest, cell)


def bans_table(found: Sequence[Ban]) -> ReportTable:
    rows = [[b.kind, b.verdict, b.win, b.change, b.cell.capped] for b in found]
    return ReportTable(["Ban on", "Verdict", "Win share", "Change", "Capped"], rows, 2)


def _findings(cell: CellView, found: Sequence[Ban]) -> Iterator[Finding]:
    def finding(text: str, some: Sequence[Ban], importance: int) -> Finding:
        facts, verdict = [ban.change for ban in some], some[0].verdict if some else "not shown"
        return Finding(sentence(f"{cell.where} {text}"), importance, facts, verdict, cell)

    if costly := [ban for ban in found if ban.verdict == "matters"][:3]:
        yield finding(
            f"a ban changes a seat's win share: {_in_words(costly)}", costly, VERDICT + 15
        )
    else:
        yield finding("no ban is shown to cost a seat wins", [], VERDICT + 15)
    if idle := [ban for ban in found if ban.verdict == "hardly matters"]:
        kinds = listed([ban.kind for ban in idle], "or")
        text = f"a seat does as well, to within one point, without {kinds}"
        yield finding(text, idle, VERDICT + 14)
    if helpful := [ban for ban in found if ban.verdict == "the bot does better without it"]:
        text = f"a ban helps this bot, so it misuses that move: {_in_words(helpful)}"
        yield finding(text, helpful, VERDICT + 14)


def _in_words(some: Sequence[Ban]) -> str:
    return listed([f"on {ban.kind} by {ban.change.text(POINTS)}{ban.cell.aside}" for ban in some])


def _dealt(manifest: Manifest, cell: CellView) -> Iterator[Section]:
    for number, (what, effects) in enumerate(dealt_effects(manifest.game, cell), 1):
        caption = (
            "A seat's win share when it is dealt each one, less a fair share. Chance alone deals "
            f"them, so this is their true effect{cell.aside}. Blue and orange are beyond doubt, "
            "allowing for their number."
        )
        names = list(effects)
        ends = [name for name in dict.fromkeys((names[0], names[-1])) if effects[name].has_moved]
        worth = listed([f"{name} is worth {effects[name].text(POINTS)}" for name in ends])
        text = (
            f"being dealt {worth}"
            if ends
            else f"no one {what.removesuffix('s')} is shown to matter"
        )
        facts, verdict = [effects[name] for name in ends], "matters" if ends else "not shown"
        text = sentence(f"{cell.where} {text}{cell.aside}")
        rows = [[name, effect, effect.n] for name, effect in effects.items()]
        yield Section(
            f"The deal: {what} {cell.where}",
            [
                _effects(f"dealt-{cell.number}-{number}", caption, effects),
                ReportTable(["Dealt", "Effect", "Times dealt"], rows, folded="The same as a table"),
            ],
            [Finding(text, VERDICT + 13, facts, verdict, cell)],
        )


def _effects(name: str, caption: str, effects: Mapping[str, Estimate]) -> Picture:
    return Picture(name, caption, partial(_draw, effects=effects), 1.0 + 0.22 * len(effects))


def _draw(figure: Figure, effects: Mapping[str, Estimate]) -> None:
    axes = figure.subplots()
    drawing.ranked_bars(axes, effects, drawing.shades_around(effects.values(), 0))
    axes.axvline(0, color=drawing.INK, linewidth=0.8)
    axes.set_xlabel("Win share (percentage points)")
    axes.tick_params(labelsize=9)
    drawing.as_percent(axes.xaxis, "")
