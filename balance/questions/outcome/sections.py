"""The section on the outcome of a co-operative game, a team game, or one for a payoff."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import OWN_GAMES, SIDES, JudgedTarget, seat_verdict
from balance.charts import Chart
from balance.charts.common import (
    ranked_bars,
)
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import (
    Block,
    Finding,
    Kind,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, Fact, RunView, capped_caveat
from balance.words import NO_VALUE, capital, counted, listed, ordinal, round_percent, sentence

_MOST_VARIANTS_TOLD = 4
_MOST_BARS = 40


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest, outcome = store.manifest, store.manifest.game.outcome
    cells = [cell for cell in view.baselines if cell.capped < cell.games]
    if outcome == "cooperative":
        yield _success(view)
    elif outcome in ("teams", "dealt teams") and cells:
        findings = [_team_finding(manifest, cell) for cell in cells]
        yield Section("Teams", _by_member(cells, "team_win", "Team", "Win share"), findings)
    elif outcome == "payoff" and cells:
        findings = [_payoff_finding(manifest, cell) for cell in cells]
        yield Section("Payoffs", _by_member(cells, "seat_score", "Seat", "Mean score"), findings)


def _success(view: RunView) -> Section:
    """Tell how often the table wins in each variant, since variants set the difficulty."""
    counts = [cell.players for cell in view.baselines]
    by_variant: dict[str, dict[int, CellView]] = {}
    for cell in view.cells:
        by_variant.setdefault(cell.variant, {})[cell.players] = cell
    rows = [
        [variant, *(cells[n].get("success") if n in cells else NO_VALUE for n in counts)]
        for variant, cells in by_variant.items()
    ]
    bars = {
        f"{c.variant}, {counted(c.players, 'player')}": c.get("success")
        for c in view.cells[:_MOST_BARS]
    }
    caption = "The share of finished games that the table wins." + capped_caveat(
        view.baselines, "Left out"
    )
    blocks: list[Block] = [
        Picture("success", caption, Chart([ranked_bars(bars, "Games won")])),
        ReportTable(["Variant", *(counted(count, "player") for count in counts)], rows),
    ]
    told = list(by_variant.items())
    told = told if len(told) <= _MOST_VARIANTS_TOLD else told[:1]  # the sweep tells the range
    findings = []
    for variant, own in told:
        if won := [cell for cell in own.values() if cell.get("success").n]:
            shares = listed([f"{c.get('success')} {c.with_players}{c.aside}" for c in won])
            where = "" if variant == "baseline" else f"under {won[0].label} "
            facts = [cell.get("success") for cell in won]
            text = sentence(f"{where}the table wins {shares}")
            findings.append(Finding(text, Kind.PLAIN_ANSWER, facts, picture="success"))
    return Section("Success", blocks, findings)


def _team_finding(manifest: Manifest, cell: CellView) -> Finding:
    wins = sorted((w for w in cell.all("team_win").values() if w.n), key=lambda w: -w.estimate)
    shares = listed([f"{win} for {win.of}" for win in wins])
    fair = cell.fair_for_a_side
    text = f"{cell.with_players} the wins are {shares}, against a fair {round_percent(fair)}"
    text += cell.aside
    if cell.outcome == "dealt teams":
        verdict = "unequal" if wins[0].is_above(fair) or wins[-1].is_below(fair) else "not shown"
        verdict = "undecided" if manifest.is_random_play else verdict
        return Finding(sentence(text), Kind.PLAIN_ANSWER, wins, verdict, picture="outcome")
    judged = seat_verdict(manifest, cell)  # teams go by seat, so it is their gap too
    gap, limit = judged.estimate.in_unit(POINTS), f"{100 * (judged.target.max or 0):g}"
    return _on_fairness(text, f"of {gap}", limit, [*wins, gap], judged)


def _payoff_finding(manifest: Manifest, cell: CellView) -> Finding:
    scores = list(cell.all("seat_score").values())
    told = listed([f"{score} for the {ordinal(int(score.of))} seat" for score in scores])
    text = f"{cell.with_players} the mean payoff is {told}{cell.aside}"
    if cell.players == 1:
        return Finding(sentence(text), Kind.PLAIN_ANSWER, scores, picture="outcome")
    least, most = manifest.game.payoffs or (0, 1)
    judged = seat_verdict(manifest, cell)
    limit = f"{(judged.target.max or 0) * (most - least):.3g}"
    return _on_fairness(text, "between the seats", limit, scores, judged)


def _on_fairness(
    text: str, gap: str, limit: str, facts: Sequence[Fact], judged: JudgedTarget
) -> Finding:
    text += f". {capital(OWN_GAMES)}, the gap {gap} is {SIDES[judged.outcome]} "
    text += f"the tolerance of {limit}"
    if judged.outlook:
        text += f": {judged.outlook}"
    return Finding(sentence(text), Kind.PLAIN_ANSWER, facts, judged.outcome, picture="outcome")


def _by_member(cells: Sequence[CellView], metric: str, member: str, what: str) -> list[Block]:
    names = list(dict.fromkeys(of for cell in cells for of in cell.all(metric)))
    rows = [[of, *(cell.get(metric, of) for cell in cells)] for of in names]
    bars = {
        f"{member} {of}, {counted(cell.players, 'player')}": fact
        for cell in cells
        for of, fact in cell.all(metric).items()
        if fact.n
    }
    caption = f"{what} of each {member.lower()}." + capped_caveat(cells, "Capped")
    return [
        Picture("outcome", caption, Chart([ranked_bars(bars, what)])),
        ReportTable([member, *(counted(cell.players, "player") for cell in cells)], rows),
    ]
