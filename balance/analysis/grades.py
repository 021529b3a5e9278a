"""A cell's grade on each topic of the scorecard that its own games can settle.

A topic is fine or a problem only if the intervals say so. Otherwise it is undecided.
"""

from collections.abc import Iterable, Sequence

from balance.analysis.verdicts import MOST_UNFINISHED, is_often_capped, judge, seat_tolerance
from balance.runs.manifest import Manifest
from balance.sections import DIFFICULTY, ENDINGS, GRADES, LENGTH, ROLES, SEATS, Grade
from balance.views import CellView, Fact

LONG_TAIL = 2  # times the median, which a tenth of the games should not pass
NEARLY_ALL = 0.99  # an ending with this share crowds the others out
FEWEST_GAMES = 100  # before anything counts as never happening
WORTH_PLAYING = 0.05, 0.95  # the share of a co-operative game's games that are won

GRAVITY: dict[Grade, int] = {"": 0, "fine": 0, "not tested": 1, "undecided": 2, "a problem": 3}


def gravest(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=GRAVITY.__getitem__)


def grades_of(manifest: Manifest, cell: CellView, together: bool = False) -> dict[str, Grade]:
    """Grade a cell on each topic.

    `together` judges the seats on intervals that hold for all cells at once.
    """
    tolerance = seat_tolerance(manifest.targets)
    grades = {LENGTH: length_grade(cell), ENDINGS: endings_grade(manifest, cell)}
    if cell.outcome == "cooperative":
        grades = {DIFFICULTY: difficulty_grade(cell.get("success"))} | grades
    elif cell.players > 1:
        grades = {SEATS: GRADES[next(judge(tolerance, cell, together)).outcome]} | grades
    if manifest.game.roles and cell.players > 1:
        grades[ROLES] = roles_grade(cell, tolerance.max or 0)
    return grades


def has_a_long_tail(cell: CellView) -> bool:
    return cell.get("rounds.p90").low > LONG_TAIL * cell.get("rounds.median").high


def length_grade(cell: CellView) -> Grade:
    if is_often_capped(cell) or has_a_long_tail(cell):
        return "a problem"
    is_even = cell.get("rounds.p90").high <= LONG_TAIL * cell.get("rounds.median").low
    return "fine" if is_even and cell.get("unfinished").high <= MOST_UNFINISHED else "undecided"


def stalls(manifest: Manifest, cell: CellView) -> list[Fact]:
    """Return the shares of the endings of last resort that surely end over 1% of the games."""
    return [share for share in _last_resorts(manifest, cell) if share.low > MOST_UNFINISHED]


def planned_endings(manifest: Manifest, cell: CellView) -> list[Fact]:
    """Return the shares of the endings that are no last resort, the commonest first."""
    resorts = manifest.game.last_resorts or ()
    shares = (share for share in cell.all("end").values() if share.of not in resorts)
    return sorted(shares, key=lambda share: -share.estimate)


def has_one_ending(manifest: Manifest, cell: CellView) -> bool:
    """Return whether the game has several endings, and one of them crowds the others out."""
    shares, is_known = planned_endings(manifest, cell), manifest.game.last_resorts is not None
    has_enough = cell.games - cell.capped >= FEWEST_GAMES
    return is_known and has_enough and len(shares) > 1 and shares[0].estimate >= NEARLY_ALL


def endings_grade(manifest: Manifest, cell: CellView) -> Grade:
    if stalls(manifest, cell) or has_one_ending(manifest, cell):
        return "a problem"
    shares = planned_endings(manifest, cell)
    is_varied = len(shares) < 2 or shares[0].high < NEARLY_ALL
    never_stalls = all(share.high <= MOST_UNFINISHED for share in _last_resorts(manifest, cell))
    return "fine" if is_varied and never_stalls and not is_often_capped(cell) else "undecided"


def _last_resorts(manifest: Manifest, cell: CellView) -> list[Fact]:
    return [s for s in cell.all("end").values() if s.of in (manifest.game.last_resorts or ())]


def difficulty_grade(success: Fact) -> Grade:
    least, most = WORTH_PLAYING
    if success.high < least or success.low > most:
        return "a problem"
    return "fine" if least < success.low and success.high < most else "undecided"


def roles_grade(cell: CellView, tolerance: float) -> Grade:
    wins: Sequence[Fact] = [win for win in cell.all("role_win").values() if win.n]
    if len(wins) < 2 or cell.parameters["roles"] or is_often_capped(cell) or cell.is_degenerate:
        return "undecided"
    if max(win.sure_low for win in wins) - min(win.sure_high for win in wins) > tolerance:
        return "a problem"
    widest = max(win.sure_high for win in wins) - min(win.sure_low for win in wins)
    return "fine" if widest <= tolerance else "undecided"
