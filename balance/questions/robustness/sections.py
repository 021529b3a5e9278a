"""The section that says which findings hold with every sensible bot."""

from collections.abc import Iterator, Sequence

from balance.charts import Chart, Curves
from balance.questions.baseline.pictures import seats_by_player_chart
from balance.questions.robustness.analysis import Tested, tested_claims
from balance.runs.store import Store
from balance.sections import Block, Finding, Kind, Picture, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import capital, counted, listed

_MOST_TOLD = 3
_MOST_ROWS_SHOWN = 25


def sections(store: Store, view: RunView) -> Iterator[Section]:
    baselines = {cell.number for cell in view.baselines}
    groups = [pair for pair in view.with_added("robust") if pair[0].number in baselines]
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
    yield Section("Robustness", blocks, list(_findings(found, bots)))


def _findings(found: Sequence[Tested], bots: Sequence[str]) -> Iterator[Finding]:
    if not found:
        yield Finding(
            "No finding is firm enough to be repeated with other bots.", Kind.PLAIN_ANSWER
        )
        return
    held, failed = ([claim for claim in found if claim.status == s] for s in ("holds", "fails"))
    named = listed([f"that {claim.text} {claim.cell.where}" for claim in held[:_MOST_TOLD]])
    text = f"{len(held)} of {counted(len(found), 'firm finding')} held"
    text = f"With all {len(bots)} sensible bots, {text}"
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
