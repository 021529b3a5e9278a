"""Each role's win share, and the match-ups."""

from collections.abc import Iterator, Sequence

from balance.analysis.cycles import shortest_cycle
from balance.analysis.grades import roles_grade
from balance.analysis.verdicts import SIDES, is_often_capped, seat_tolerance
from balance.charts import Chart
from balance.charts.common import (
    ranked_bars,
    share_matrix,
    tones_around,
)
from balance.runs.store import Store
from balance.sections import (
    GRADES,
    ROLES,
    Block,
    Claim,
    Finding,
    Kind,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, Fact, RunView
from balance.words import NO_VALUE, listed, round_percent, sentence

_MOST_IN_A_PICTURE = 10  # roles in the matrix


def sections(store: Store, view: RunView) -> Iterator[Section]:
    roles, tolerance = store.manifest.game.roles, seat_tolerance(store.manifest.targets).max or 0
    for cell in view.baselines:
        if roles and cell.capped < cell.games:
            findings = list(_findings(cell, roles, tolerance, len(view.baselines) == 1))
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


def _findings(
    cell: CellView, roles: Sequence[str], tolerance: float, is_the_only_count: bool
) -> Iterator[Finding]:
    wins, where = _ranked(cell), cell.with_players
    if cell.parameters["roles"]:
        text = "the roles keep their seats, so a role's strength cannot be told from its seat's"
        told = sentence(f"{where} {text}")
        yield Finding(
            told, Kind.FIXED_ROLES, wins, "undecided", brief=text, topic=ROLES, grade="undecided"
        )
        return
    if len(wins) < 2 or is_often_capped(cell):
        return
    best, worst = wins[0], wins[-1]
    grade = roles_grade(cell, tolerance)
    verdict = next(outcome for outcome in GRADES if GRADES[outcome] == grade)
    if best.is_above(worst.sure_high):
        text = f"the strongest role is {best.of}, which wins {best} against a fair "
        text += f"{round_percent(cell.fair)}, and the weakest is {worst.of} with {worst}"
        brief = f"the role {best.of} wins {best.plain} and {worst.of} {worst.plain}"
    else:
        text = brief = "no role is shown to be stronger than another"
    text += f"{cell.aside}. Their gap is {SIDES[verdict]} the tolerance of "
    text += f"{100 * tolerance:g} points"
    yield Finding(
        sentence(f"{where} {text}"),
        Kind.UNEQUAL_ROLES if verdict == "missed" else Kind.ROLES,
        [best, worst],
        verdict,
        brief=brief if is_the_only_count else f"{where} {brief}",
        advice=f"Weaken {best.of} or strengthen {worst.of}." if verdict == "missed" else "",
        topic=ROLES,
        grade=grade,
        claims=[
            _claim(cell, win, verdict, tolerance)
            for win in (wins if verdict == "met" else (best, worst))
        ],
        picture=f"roles-{cell.number}",
    )
    yield from _cycle(cell, roles, tolerance)


def _claim(cell: CellView, win: Fact, verdict: str, tolerance: float) -> Claim:
    label = f"{win.of}'s win share"
    if verdict == "met":
        return Claim(win, label, cell.fair - tolerance, cell.fair + tolerance)
    return Claim.effect(win, label, cell.fair) if verdict == "missed" else Claim.about(win, label)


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
        yield Finding(sentence(text), Kind.ROLE_CYCLE, [shares[step] for step in steps], "cycle")


def _chart(cell: CellView) -> Chart:
    wins = {win.of: win for win in _ranked(cell)}
    tones = tones_around(wins.values(), cell.fair)
    return Chart([ranked_bars(wins, "Win share of finished games", tones, line=cell.fair)])
