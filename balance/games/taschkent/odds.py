"""The dice that end a cycle: their exact odds, and the simulated ones beside them."""

from fractions import Fraction

from balance.games.taschkent.measures import CYCLE_LENGTHS
from balance.games.taschkent.records import DIE_FACES
from balance.sections import Entry, Finding, Kind, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import listed, percent, sentence

_NOTABLY_CUT = 0.001


def cycle_odds(third_round_roll: int, fourth_round_roll: int) -> dict[int, Fraction]:
    """Return the chance of each length of a cycle that the game's end leaves alone."""
    third = Fraction(DIE_FACES + 1 - third_round_roll, DIE_FACES)
    fourth = Fraction(DIE_FACES + 1 - fourth_round_roll, DIE_FACES)
    return {2: 1 - third, 3: third * (1 - fourth), 4: third * fourth}


def _rolls(cell: CellView) -> tuple[int, int]:
    return cell.parameters["third_round_roll"], cell.parameters["fourth_round_roll"]


def _exact(chance: Fraction) -> str:
    return (
        percent(float(chance), 0)
        if chance.denominator == 1
        else f"{chance} = {percent(float(chance))}"
    )


def cycles_section(view: RunView) -> Section:
    others = (cell for cell in view.variants if _rolls(cell) != _rolls(view.baseline_of(cell)))
    cells = [*view.baselines, *others]
    rows = [_row(cell) for cell in cells]
    columns = ["Variant", "Players"]
    columns += [f"{n} rounds, {how}" for n in CYCLE_LENGTHS for how in ("exact", "simulated")]
    text = (
        "A cycle is the two to four action rounds before a trade round. The simulated shares are "
        "of first cycles, because the game's end cuts later ones short."
    )
    of_all = (f"All cycles: {n} rounds" for n in CYCLE_LENGTHS)
    as_played = ReportTable(
        ["Variant", "Players", "First cycles cut short", *of_all],
        [_played_row(cell) for cell in cells],
        folded="Cycles as the game's end leaves them",
    )
    return Section(
        "Cycle odds", [text, ReportTable(columns, rows), as_played], [_finding(view.main)]
    )


def _heading(cell: CellView) -> list[Entry]:
    return [cell.variant + cell.aside, str(cell.players)]


def _row(cell: CellView) -> list[Entry]:
    row = _heading(cell)
    for length, chance in cycle_odds(*_rolls(cell)).items():
        row += [_exact(chance), cell.get("first_cycle", str(length))]
    return row


def _played_row(cell: CellView) -> list[Entry]:
    shares = cell.get("first_cycle_cut"), *cell.all("all_cycles").values()
    return [*_heading(cell), *shares]


def _finding(cell: CellView) -> Finding:
    odds = cycle_odds(*_rolls(cell))
    seen = [cell.get("first_cycle", str(length)) for length in odds]
    shares = listed([str(share) for share in seen])
    exact = listed([str(chance) for chance in odds.values()])
    text = (
        f"the dice give cycles of 2, 3 and 4 rounds at exactly {exact}. "
        f"{cell.with_players.capitalize()} first cycles came to {shares}{cell.aside}"
    )
    if cell.get("first_cycle_cut").estimate > _NOTABLY_CUT:
        text += f". The game's end cut {cell.get('first_cycle_cut')} of them short"
    return Finding(sentence(text), Kind.NOTABLE_DETAIL, seen)
