"""The sections on restricted play, and on what is dealt at random."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.figure import Figure

from balance import drawing
from balance.analysis.ablation import Ban, bans, dealt_effects
from balance.analysis.quantities import POINTS
from balance.exhibits import VERDICT, CellView, Estimate, Finding, Picture, RunView, Section, Table
from balance.runs.manifest import Manifest
from balance.words import listed, sentence


def ablation_sections(manifest: Manifest, view: RunView) -> Iterator[Section]:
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
        yield from _dealt(manifest, cell)


def bans_table(found: Sequence[Ban]) -> Table:
    rows = [[b.kind, b.verdict, str(b.win), str(b.change), f"{b.cell.capped:,}"] for b in found]
    return Table(["Ban on", "Verdict", "Win share", "Change", "Capped"], rows, 2)


def _findings(cell: CellView, found: Sequence[Ban]) -> Iterator[Finding]:
    def told(verdict: str) -> list[str]:
        return [
            f"on {ban.kind} by {ban.change.text(POINTS)}{ban.cell.aside}"
            for ban in found
            if ban.verdict == verdict
        ]

    costly, idle = (
        told("matters")[:3],
        [ban.kind for ban in found if ban.verdict == "hardly matters"],
    )
    text = f"a ban changes a seat's win share: {listed(costly)}"
    text = text if costly else "no ban is shown to cost a seat wins"
    yield Finding(sentence(f"{cell.where} {text}"), VERDICT + 15)
    if idle:
        text = f"a seat does as well, to within one point, without {listed(idle, 'or')}"
        yield Finding(sentence(f"{cell.where} {text}"), VERDICT + 14)
    if harmful := told("the bot does better without it"):
        text = f"a ban helps this bot, so it misuses that move: {listed(harmful)}"
        yield Finding(sentence(f"{cell.where} {text}"), VERDICT + 14)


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
        rows = [[name, str(effect), f"{effect.n:,}"] for name, effect in effects.items()]
        yield Section(
            f"The deal: {what} {cell.where}",
            [
                _effects(f"dealt-{cell.number}-{number}", caption, effects),
                Table(["Dealt", "Effect", "Times dealt"], rows, folded="The same as a table"),
            ],
            [Finding(sentence(f"{cell.where} {text}{cell.aside}"), VERDICT + 13)],
        )


def _effects(name: str, caption: str, effects: dict[str, Estimate]) -> Picture:
    return Picture(name, caption, partial(_draw, effects=effects), 1.0 + 0.22 * len(effects))


def _draw(figure: Figure, effects: dict[str, Estimate]) -> None:
    axes = figure.subplots()
    drawing.ranked_bars(axes, effects, drawing.shades_around(effects.values(), 0))
    axes.axvline(0, color=drawing.INK, linewidth=0.8)
    axes.set_xlabel("Win share (percentage points)")
    axes.tick_params(labelsize=9)
    drawing.as_percent(axes.xaxis, "")
