"""A run's first figures, for someone who waits for its report.

They carry their intervals and no verdict, since the follow-ups may still change the decision.
"""

from collections.abc import Iterator

from balance.analysis.estimates import analyse_cell
from balance.runs.store import Store
from balance.views import CellView
from balance.words import counted


def first_figures(store: Store) -> list[str]:
    """Return a line on the first variant at each player count, from the games stored so far."""
    manifest, lines = store.manifest, []
    for number, info in enumerate(manifest.own_cells):
        cell = analyse_cell(store, number) if info.variant == manifest.cells[0].variant else None
        if cell and (figures := "; ".join(_figures(cell, "rounds" not in manifest.game.unused))):
            games = counted(cell.games, "game")
            lines.append(f"First figures, from {games} {cell.where}{cell.aside}: {figures}.")
    return lines


def _figures(cell: CellView, has_rounds: bool) -> Iterator[str]:
    metric, heading = _outcome(cell)
    facts = {of: fact for of, fact in cell.all(metric).items() if fact.n}
    is_named = metric in ("bot_win", "team_win")
    if facts:
        shown = (f"{of} {fact}" if is_named else str(fact) for of, fact in facts.items())
        yield f"{heading} {', '.join(shown)}"
    if has_rounds and (rounds := cell.get("rounds")).n:
        yield f"rounds {rounds}"


def _outcome(cell: CellView) -> tuple[str, str]:
    """Return the metric that says who wins, and its heading."""
    if cell.outcome == "cooperative":
        return "success", "games won"
    if cell.outcome == "payoff" or cell.players == 1:
        return "seat_score", "mean score by seat"
    if len(cell.bots) > 1:
        return "bot_win", "wins of"
    if cell.outcome in ("teams", "dealt teams"):
        return "team_win", "wins of"
    return "seat_win", "wins by seat"
