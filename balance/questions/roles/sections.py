"""Each role's win share, and the match-ups."""

from collections.abc import Iterator, Sequence

from balance.analysis.cycles import shortest_cycle
from balance.analysis.quantities import POINTS
from balance.analysis.verdicts import OWN_GAMES, RANDOM_PLAY, SIDES, is_often_capped, seat_tolerance
from balance.charts import Chart
from balance.charts.common import (
    ranked_bars,
    share_matrix,
    tones_around,
)
from balance.decision.readings import role_gap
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
from balance.views import CellView, Fact, RunView
from balance.words import NO_VALUE, capital, listed, round_percent, sentence

_MOST_IN_A_PICTURE = 10  # roles in the matrix


def sections(store: Store, view: RunView) -> Iterator[Section]:
    roles = store.manifest.game.roles
    for cell in view.baselines:
        if roles and cell.capped < cell.games:
            findings = list(_findings(store.manifest, cell))
            yield Section(f"Roles {cell.with_players}", list(_blocks(cell, roles)), findings)


def _matchups(cell: CellView, roles: Sequence[str]) -> dict[tuple[str, str], Fact]:
    found = {(a, b): cell.get("matchup_win", f"{a} v {b}") for a in roles for b in roles}
    return {pair: share for pair, share in found.items() if share.n}


def _ranked(cell: CellView) -> list[Fact]:
    return sorted((w for w in cell.all("role_win").values() if w.n), key=lambda w: -w.estimate)


def _blocks(cell: CellView, roles: Sequence[str]) -> Iterator[Block]:
    wins, matchups = _ranked(cell), _matchups(cell, roles)
    caption = f"Each role's win share{cell.aside}. The dashed line is a fair share."
    if not cell.parameters["roles"]:
        caption += " Each role sits equally often in every seat, so no seat's advantage is in it."
    yield Picture(f"roles-{cell.number}", caption, _chart(cell))
    yield ReportTable(["Role", "Win share", "Games"], [[win.of, win, win.n] for win in wins])
    names = [win.of for win in wins]
    if matchups and len(names) <= _MOST_IN_A_PICTURE:
        caption = "The row's win share at a table with the column, and its 95% interval."
        yield Picture(f"matchups-{cell.number}", caption, share_matrix(names, matchups, cell.fair))
    if matchups:
        rows = [[a, *(matchups.get((a, b), NO_VALUE) for b in names)] for a in names]
        yield ReportTable(["Role", *names], rows, folded="Match-ups as a table")


def _findings(manifest: Manifest, cell: CellView) -> Iterator[Finding]:
    wins, where = _ranked(cell), cell.with_players
    if manifest.is_random_play:
        text = f"{where} nothing can be said of the roles, as {RANDOM_PLAY}"
        yield Finding(sentence(text), Kind.DESCRIPTION, [], "undecided", cell)
        return
    if cell.parameters["roles"]:
        text = "the roles keep their seats, so a role's strength cannot be told from its seat's"
        yield Finding(sentence(f"{where} {text}"), Kind.NO_PROBLEM, wins, "undecided")
        return
    gap = role_gap(manifest, cell)
    if not gap or is_often_capped(cell):
        return
    best, worst, tolerance = wins[0], wins[-1], seat_tolerance(manifest.targets).max or 0
    text = "no role is shown to be stronger than another"
    if best.is_above(worst.sure_high):
        text = f"the strongest role is {best.of}, which wins {best} against a fair "
        text += f"{round_percent(cell.fair)}, and the weakest is {worst.of} with {worst}"
    text += f"{cell.aside}. {capital(OWN_GAMES)}, their gap is {SIDES[gap.verdict]} "
    text += f"the tolerance of {100 * tolerance:g} {POINTS}"
    yield Finding(
        sentence(f"{where} {text}"),
        Kind.PROBLEM if gap.verdict == "missed" else Kind.NO_PROBLEM,
        [best, worst],
        gap.verdict,
        picture=f"roles-{cell.number}",
    )
    yield from _cycle(cell, manifest.game.roles, tolerance)


def _cycle(cell: CellView, roles: Sequence[str], tolerance: float) -> Iterator[Finding]:
    shares = _matchups(cell, roles)

    def beats(one: str, other: str) -> bool:
        if (one, other) not in shares:
            return False
        return shares[one, other].sure_low - shares[other, one].sure_high > tolerance

    if ring := shortest_cycle(roles, beats):
        steps = list(zip(ring, ring[1:] + ring[:1], strict=True))
        told = listed([f"{a} beats {b} with {shares[a, b]}" for a, b in steps])
        text = f"{cell.with_players} the roles form a cycle: {told}"
        yield Finding(sentence(text), Kind.PROBLEM, [shares[step] for step in steps], "cycle")


def _chart(cell: CellView) -> Chart:
    wins = {win.of: win for win in _ranked(cell)}
    tones = tones_around(wins.values(), cell.fair)
    return Chart([ranked_bars(wins, "Win share of finished games", tones, line=cell.fair)])
