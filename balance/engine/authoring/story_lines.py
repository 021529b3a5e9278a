"""The first and last lines of a story, which read alike for compiled and plain games."""

from collections.abc import Sequence

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.outcomes import Cooperative, Outcome, Payoff, Teams
from balance.words import listed


def seat_lines(game: BaseGame, bots: Sequence[str], roles: Sequence[int]) -> list[str]:
    """Tell who sits in each seat, and in which role if the game has roles."""
    lines = [f"Seat {seat + 1}: {bot}" for seat, bot in enumerate(bots)]
    if game.roles:
        return [f"{line}, as {game.roles[roles[seat]]}" for seat, line in enumerate(lines)]
    return lines


def ending_line(
    outcome: Outcome, ending: str | None, length: str, winners: Sequence[int], teams: Sequence[int]
) -> str:
    """Tell how a game ended, and which seats and teams won. A capped game has no `ending`."""
    after = f" after {length}" if length else ""
    if ending is None:
        return f"The game is capped{after}. Nobody wins."
    return f"The game ends ({ending}){after}. {_who_won(outcome, winners, teams)}."


def _who_won(outcome: Outcome, winners: Sequence[int], teams: Sequence[int]) -> str:
    if isinstance(outcome, Payoff):
        return "Each seat keeps its score"
    if isinstance(outcome, Cooperative):
        return "The table wins" if winners else "The table loses"
    if not winners:
        return "Every seat is out, so nobody wins"
    numbers = listed([str(seat + 1) for seat in winners])
    if isinstance(outcome, Teams):
        names = listed([outcome.names[team] for team in dict.fromkeys(teams)])
        return f"The win goes to {names} ({'seats' if len(winners) > 1 else 'seat'} {numbers})"
    return f"Seats {numbers} share the win" if len(winners) > 1 else f"Seat {numbers} wins"
