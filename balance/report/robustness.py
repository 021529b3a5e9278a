"""The section that says which findings hold with every sensible bot."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from balance import drawing
from balance.analysis.robustness import Claim, claims
from balance.exhibits import VERDICT, Block, CellView, Finding, Picture, RunView, Section, Table
from balance.runs.manifest import Manifest
from balance.words import counted, listed

_MOST_TOLD = 3
_MOST_ROWS_SHOWN = 25


def robustness_sections(manifest: Manifest, view: RunView) -> Iterator[Section]:
    baselines = {cell.number for cell in view.baselines}
    groups = [pair for pair in view.experiments("robust") if pair[0].number in baselines]
    if not groups:
        return
    found = claims(manifest, view)
    bots = list(dict.fromkeys(other.role.bots[0] for _, others in groups for other in others))
    rows = [
        [
            f"{c.cell.where.capitalize()[0]}{c.cell.where[1:]}: {c.text}",
            *(c.by_bot.get(b, "") for b in bots),
        ]
        for c in found
    ]
    caption = "The baseline's win share by seat when every seat is played by each bot in turn."
    capped = [
        f"{c.variant} {c.with_players}: {c.capped_note}" for _, cs in groups for c in cs if c.capped
    ]
    blocks: list[Block] = [Picture("robust", caption, partial(_draw, groups=groups), 3.4)]
    blocks += [f"Shares are of finished games. {'; '.join(capped)}."] * bool(capped)
    if rows:
        folded = "Every finding" * (len(rows) > _MOST_ROWS_SHOWN)
        blocks.append(Table(["Finding", *bots], rows, folded=folded))
    yield Section("Robustness", blocks, list(_findings(found, bots)))


def _findings(found: Sequence[Claim], bots: Sequence[str]) -> Iterator[Finding]:
    if not found:
        yield Finding("No finding is firm enough to be repeated with other bots.", VERDICT + 8)
        return
    held, failed = ([claim for claim in found if claim.status == s] for s in ("holds", "fails"))
    named = listed([f"that {claim.text} {claim.cell.where}" for claim in held[:_MOST_TOLD]])
    text = f"{len(held)} of {counted(len(found), 'firm finding')} held"
    text = f"With all {len(bots)} sensible bots, {text}"
    text += f"{', among them' if len(held) > _MOST_TOLD else ':'} {named}" * bool(held)
    undecided = len(found) - len(held) - len(failed)
    yield Finding(f"{text}." + f" {undecided} stayed undecided." * bool(undecided), VERDICT + 8)
    for claim in failed[:_MOST_TOLD]:
        others = listed([bot for bot, status in claim.by_bot.items() if status == "fails"], "or")
        yield Finding(
            f"That {claim.text} {claim.cell.where} does not hold with {others}.", VERDICT + 7
        )


def _draw(figure: Figure, groups: Sequence[tuple[CellView, Sequence[CellView]]]) -> None:
    row, handles = drawing.panels(figure, [cell for cell, _ in groups]), {}
    for axes, (cell, others) in zip(row, groups, strict=True):
        seats = np.arange(1, cell.players + 1)
        for index, other in enumerate(others):
            wins = list(other.all("seat_win").values())
            handles[other.role.bots[0]] = drawing.curve(axes, seats, wins, index)
        drawing.fair_line(axes, cell.fair)
        axes.set(xticks=seats, xlabel="Seat")
    row[0].set_ylabel("Win share of finished games")
    drawing.as_percent(row[0].yaxis)
    drawing.legend_above(figure, list(handles.values()), list(handles))
