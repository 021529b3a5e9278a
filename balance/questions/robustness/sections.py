"""The section that says which findings hold with every sensible bot."""

from collections.abc import Iterator, Sequence

from balance.charts import Chart, Curves
from balance.questions.baseline.pictures import seats_by_player_chart
from balance.questions.robustness.analysis import Tested, tested_claims
from balance.questions.robustness.cells import SELF_PLAY
from balance.questions.robustness.strength import Strength, strengths
from balance.runs.store import Store
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import capital, counted, listed, round_percent, sentence

_MOST_TOLD = 3
_MOST_ROWS_SHOWN = 25


def sections(store: Store, view: RunView) -> Iterator[Section]:
    baselines = {cell.number for cell in view.baselines}
    groups = [pair for pair in view.with_added(SELF_PLAY) if pair[0].number in baselines]
    if not groups:
        return
    found = tested_claims(store.manifest, view)
    bots = list(dict.fromkeys(other.purpose.bots[0] for _, others in groups for other in others))
    rows = [
        [
            f"{capital(c.cell.where)}: {c.text}",
            *(c.by_bot.get(b, "") for b in bots),
        ]
        for c in found
    ]
    caption = "The baseline's win share by seat when every seat is played by each bot in turn."
    capped = [
        f"{c.variant} {c.with_players}: {c.capped_note}" for _, cs in groups for c in cs if c.capped
    ]
    blocks: list[Block] = [Picture("robust", caption, _chart(groups))]
    if capped:
        blocks.append(f"Shares are of finished games. {'; '.join(capped)}.")
    if rows:
        folded = "Every finding" if len(rows) > _MOST_ROWS_SHOWN else ""
        blocks.append(ReportTable(["Finding", *bots], rows, folded=folded))
    measured = strengths(view)
    blocks += _strength_blocks(view, measured)
    yield Section("Robustness", blocks, [*_findings(found), *_left_out(measured)])


def _strength_blocks(view: RunView, measured: Sequence[Strength]) -> Iterator[Block]:
    if not measured:
        return
    where = "alone among the study's bots"
    if view.main.outcome == "cooperative":
        where = "at a table of its own, where the study's bots set the fair share"
    yield (
        f"Each other bot's strength is its win share {where}. A bot that surely wins under a tenth "
        "of a fair share is not counted, since its games cast no doubt on a finding."
    )
    rows = [
        [
            s.bot,
            view.name_of(s.cell),
            "no" if s.hardly_wins else "yes",
            s.wins,
            round_percent(s.fair),
        ]
        for s in measured
    ]
    folded = "Every bot's strength" if len(rows) > _MOST_ROWS_SHOWN else ""
    yield ReportTable(["Bot", "Cell", "Counted", "Win share", "Fair"], rows, 3, folded)


def _left_out(measured: Sequence[Strength]) -> Iterator[Finding]:
    """Name each bot that hardly ever wins, with the first cell in which it does so."""
    for one in {one.bot: one for one in reversed(measured) if one.hardly_wins}.values():
        text = f"{one.cell.where} {one.bot} wins only {one.wins}, against a fair "
        text += f"{round_percent(one.fair)}, so it casts no doubt"
        yield Finding(sentence(text), Kind.DESCRIPTION, [one.wins], "not counted")


def _findings(found: Sequence[Tested]) -> Iterator[Finding]:
    if not found:
        yield Finding(
            "No finding is firm enough to be repeated with other bots.", Kind.PLAIN_ANSWER
        )
        return
    held, failed = ([claim for claim in found if claim.status == s] for s in ("holds", "fails"))
    named = listed([f"that {claim.text} {claim.cell.where}" for claim in held[:_MOST_TOLD]])
    text = f"{len(held)} of {counted(len(found), 'firm finding')} held"
    bots = {bot for one in found for bot, status in one.by_bot.items() if status != "not counted"}
    text = f"With {counted(len(bots), 'sensible bot')}, {text}"
    if held:
        text += f", among them {named}" if len(held) > _MOST_TOLD else f": {named}"
    if undecided := len(found) - len(held) - len(failed):
        text += f". {undecided} stayed undecided"
    verdict = "fails" if failed else "undecided" if undecided else "holds"
    yield Finding(f"{text}.", Kind.PLAIN_ANSWER, [claim.facts[0] for claim in held], verdict)
    for claim in failed[:_MOST_TOLD]:
        others = listed([bot for bot, status in claim.by_bot.items() if status == "fails"], "or")
        text = f"That {claim.text} {claim.cell.where} does not hold with {others}."
        yield Finding(text, Kind.PLAIN_ANSWER, claim.facts, "fails")


def _chart(groups: Sequence[tuple[CellView, Sequence[CellView]]]) -> Chart:
    wins = [
        (cell, {other.purpose.bots[0]: [*other.all("seat_win").values()] for other in others})
        for cell, others in groups
    ]
    return seats_by_player_chart(wins, Curves)
