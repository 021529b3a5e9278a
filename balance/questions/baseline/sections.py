"""The sections about the baseline: seats, bots, length, scores and endings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.verdicts import OWN_GAMES, SEAT_OUTCOMES, seat_tolerance, seat_verdict
from balance.questions.baseline.findings import baseline_findings
from balance.questions.baseline.pictures import (
    bots_chart,
    ending_shares,
    endings_chart,
    histogram_chart,
    length_chart,
    seats_chart,
    sources_chart,
)
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Picture, ReportTable, Section
from balance.views import CellView, Estimate, RunView, capped_caveat
from balance.words import counted

_RARE = 0.01  # endings get no picture where one takes all but this share


def sections(store: Store, view: RunView) -> Iterator[Section]:
    first, *others = list(_without_findings(store.manifest, view)) or [Section("Games", [])]
    yield replace(first, findings=list(baseline_findings(store.manifest, view)))
    yield from others


def _without_findings(manifest: Manifest, view: RunView) -> Iterator[Section]:
    cells = view.baselines
    decided = [cell for cell in cells if cell.capped < cell.games]
    if decided and manifest.game.outcome != "cooperative":
        yield _seats(manifest, decided)
    if mixed := [cell for cell in decided if len(cell.bots) > 1]:
        yield _bots(mixed)
    if any(cell.get("rounds").n for cell in cells):
        yield _length(cells)
    if "score" not in manifest.game.unused:
        yield _scores(manifest, cells)
    if len(manifest.game.endings) > 1 or any(cell.capped for cell in cells):
        yield _endings(cells)


def _seats(manifest: Manifest, cells: Sequence[CellView]) -> Section:
    tolerance = seat_tolerance(manifest.targets)
    rows = []
    for cell in cells:
        verdict = seat_verdict(manifest, cell)
        outcome = SEAT_OUTCOMES[verdict.outcome] if cell.seats_are_comparable else "seats are fixed"
        counts = cell.games - cell.capped, cell.capped
        rows.append([cell.players, verdict.estimate.in_unit("pp"), outcome, *counts])
    caption = "Win share by seat with its 95% interval. The dashed line is a fair share."
    limit = f"Tolerance of {100 * (tolerance.max or 0):g} pp"
    return Section(
        "Seats",
        [
            Picture("seats", caption + capped_caveat(cells, "Left out"), seats_chart(cells)),
            "The seat gap is the best seat's win share less the worst's; pp are percentage points. "
            f"It is judged here {OWN_GAMES}. The first page may rest on more, and on other skills.",
            ReportTable(["Players", "Seat gap", limit, "Finished", "Capped"], rows),
        ],
    )


def _bots(cells: Sequence[CellView]) -> Section:
    rows = [
        [bot, str(cell.players), win, cell.get("bot_score", bot), win.n]
        for cell in cells
        for bot, win in cell.all("bot_win").items()
    ]
    caption = "Each bot's win share in each seat. The dashed line is a fair share."
    return Section(
        "Bots",
        [
            Picture("bots", caption + capped_caveat(cells, "Left out"), bots_chart(cells)),
            ReportTable(["Bot", "Players", "Win share", "Mean score", "Seats taken"], rows),
        ],
    )


def _length(cells: Sequence[CellView]) -> Section:
    def whole(estimate: Estimate) -> str:
        is_sure = estimate.low == estimate.high
        return f"{estimate.estimate:,.0f}" if is_sure else str(estimate).replace(".0", "")

    has_minutes = bool(cells[0].get("minutes").n)
    rows = [
        [
            str(cell.players),
            cell.get("rounds"),
            whole(cell.get("rounds.median")),
            whole(cell.get("rounds.p90")),
            cell.get("turns"),
            *([cell.get("minutes").plain] if has_minutes else []),
        ]
        for cell in cells
    ]
    caption = "How many rounds the games took." + capped_caveat(cells, "Counted at the cap")
    columns = ["Players", "Mean rounds", "Median", "90% end by", "Mean turns"]
    if has_minutes:
        columns.append("Minutes")
    return Section(
        "Length", [Picture("length", caption, length_chart(cells)), ReportTable(columns, rows)]
    )


def _scores(manifest: Manifest, cells: Sequence[CellView]) -> Section:
    sources = [measure for measure in manifest.game.measures if measure.source]
    sources = [
        source for source in sources if any(cell.get(source.name).estimate for cell in cells)
    ]
    by_bot = len(cells[0].bots) > 1
    bars = {
        f"{bot}, {counted(cell.players, 'player')}"
        if by_bot
        else counted(cell.players, "player"): [
            cell.get(f"bot_{s.name}", bot) if by_bot else cell.get(s.name) for s in sources
        ]
        for cell in cells
        for bot in (cell.bots if by_bot else [""])
    }

    caveat = capped_caveat(cells, "Scored as they stood")
    scores = histogram_chart(cells, "score", "Score (points)", "seats")
    blocks: list[Block] = [Picture("scores", f"Final scores of all seats.{caveat}", scores)]
    if sources:
        caption = f"Where points come from.{caveat}"
        blocks.append(Picture("sources", caption, sources_chart(bars, sources)))
    return Section("Scores", blocks)


def _endings(cells: Sequence[CellView]) -> Section:
    shares = [ending_shares(cell) for cell in cells]
    rows = [[name, *(endings[name] for endings in shares)] for name in shares[0]]
    blocks: list[Block] = [
        ReportTable(["Ending", *(counted(cell.players, "player") for cell in cells)], rows)
    ]
    if any(_RARE < share.estimate < 1 - _RARE for endings in shares for share in endings.values()):
        blocks.insert(0, Picture("endings", "How the games ended.", endings_chart(cells)))
    return Section("Endings", blocks)
