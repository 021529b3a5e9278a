"""One game, stepped through in Python: for narration, for checks, and for positions in tests."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.chance import LUCK_STREAMS, Stream, start
from balance.engine.authoring.contract import CAPPED, Game, end_game
from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.narration import Narrator, move_name, narrator_for
from balance.engine.authoring.observation import observation
from balance.engine.authoring.outcomes import Cooperative, Payoff, Teams
from balance.engine.authoring.ranking import rank_of
from balance.engine.authoring.records import Array, Rows
from balance.engine.authoring.referee import pool_kernel, win_kernel
from balance.words import counted


class Match:
    """A freshly dealt game that plays the moves it is given, and refuses illegal ones."""

    def __init__(self, game: Game, setup: Setup, seed: int = 1, deal: int = 0) -> None:
        self.game, self.setup, self.seed, self.deal = game, setup, seed, deal
        self.rules: Any = setup.rules
        self.state: Any = game.state()
        self.luck = Rows(Stream, LUCK_STREAMS)
        with np.errstate(over="ignore"):  # the streams wrap on purpose
            for purpose, stream in enumerate(self.luck):
                start(stream, seed, deal, purpose)
            game.deal_roles(self.state, self.rules, deal)
            game.setup(self.state, self.rules, self.luck)

    def legal_moves(self) -> list[int]:
        moves = np.zeros(self.game.most_legal_moves, np.int64)
        with np.errstate(over="ignore"):
            return moves[: self.game.legal_moves(self.state, self.rules, moves)].tolist()

    def seen_by(self, seat: int) -> dict[str, Array]:
        """Return what a seat sees, by the state's declarations. Seats count from that one."""
        return observation(self.state, self.rules.players, seat)

    def play(self, *moves: int) -> None:
        for move in moves:
            if self.state.over or move not in self.legal_moves():
                raise ValueError(f"{move_name(self.game, move)} is not legal here")
            with np.errstate(over="ignore"):
                self.game.apply(self.state, self.rules, move, self.luck)

    def score(self) -> None:
        """Do the final scoring, once. A game that is not over counts as capped."""
        if not self.state.over:
            end_game(self.state, CAPPED)
        with np.errstate(over="ignore"):
            self.game.score(self.state, self.rules)

    def winners(self) -> list[int]:
        """Return the seats that have any part of the win, once the game is scored."""
        win_of = win_kernel(self.game)
        seats = range(self.rules.players if self.state.over and self.state.end != CAPPED else 0)
        return [seat for seat in seats if win_of(self.state, self.rules, BaseState(), seat)]

    def remarks(self) -> list[str]:
        """Give "wins", "out" or nothing for each seat."""
        winners, seats = self.winners(), range(self.rules.players)
        return ["wins" if s in winners else "out" if self.state.out[s] else "" for s in seats]

    def ranks(self) -> list[int]:
        """Give each seat's rank. In a game of teams, a seat has its team's rank."""
        outcome, seats = self.game.outcome, range(self.rules.players)
        if isinstance(outcome, Cooperative):
            return [1 for _ in seats]
        if isinstance(outcome, Teams):
            sides = BaseState()
            pool_kernel(outcome)(self.state, self.rules, sides)
            teams = (outcome.team_of(self.state, self.rules, seat) for seat in seats)
            return [rank_of(sides, len(outcome.names), team) for team in teams]
        return [rank_of(self.state, len(seats), seat) for seat in seats]


@dataclass(frozen=True)
class Step:
    """The deal, one move, or the result."""

    lines: list[str]
    round: int


@dataclass(frozen=True)
class BaseStory:
    """One game in words."""

    game: BaseGame
    setup: Setup
    lines: list[str]
    steps: Sequence[Step]
    wins: Sequence[float]  # each seat's share of the win

    def __str__(self) -> str:
        return "\n".join(self.lines)


@dataclass(frozen=True)
class Story(BaseStory):
    """The story of a compiled game, which can also give the position after each step."""

    match: Match  # the match at its end, scored
    moves: Sequence[int]

    def match_after(self, step: int) -> Match:
        """Return the match after a step, for a picture.

        Its scores are those of the game if it ended there.
        """
        if step == len(self.steps) - 1:
            return self.match
        match, ended = copy.copy(self.match), copy.copy(self.match)
        match.state, ended.state = self._states[step].copy(), self._states[step].copy()
        ended.score()  # on a copy, since scoring may also put seats out or change the board
        match.state.score[:] = ended.state.score
        match.state.over = False  # not even after the last move, as it is not scored yet
        return match

    @cached_property
    def _states(self) -> list[Any]:
        """The states after the deal and after each move, made only for stepping through."""
        match = Match(self.match.game, self.match.setup, self.match.seed, self.match.deal)
        states = [match.state.copy()]
        for move in self.moves:
            match.play(move)
            states.append(match.state.copy())
        return states


def tell(match: Match, moves: Sequence[int], bots: Sequence[str]) -> Story:
    """Play `moves` in a fresh match, and narrate them."""
    game = match.game
    narrator = narrator_for(game, match.setup)
    lines = [f"Seat {seat + 1}: {bot}" for seat, bot in enumerate(bots)]
    if game.roles:
        lines = [f"{line}, as {game.roles[match.state.role[n]]}" for n, line in enumerate(lines)]
    lines += narrator.opening(match.state)
    steps, last_round = [Step([*lines], 0)], 0
    with np.errstate(over="ignore"):
        for move in moves:
            before = match.state.copy()
            match.play(move)
            if before.rounds != last_round:
                last_round = before.rounds
                lines += ["", f"Round {last_round}"]
            deed, *more = narrator.move(before, move, match.state)
            told = [f"Seat {before.seat + 1} {deed}.", *(f"  {line}" for line in more)]
            lines += [f"  {line}" for line in told]
            steps.append(Step(told, last_round))
        match.score()
        result = list(_result(match, narrator, bots))
    steps.append(Step(result, last_round + 1))
    win_of, seats = win_kernel(game), range(len(bots))
    wins = [win_of(match.state, match.rules, BaseState(), seat) / WHOLE_WIN for seat in seats]
    return Story(game, match.setup, [*lines, "", *result], steps, wins, match, moves)


def _result(match: Match, narrator: Narrator, bots: Sequence[str]) -> Iterator[str]:
    state, ranks = match.state, match.ranks()
    length = f"{counted(state.rounds, 'round')} and {counted(state.turns, 'turn')}"
    if state.end == CAPPED:
        yield f"The game is capped after {length}. Nobody wins."
    else:
        ending = match.game.endings[state.end]
        yield f"The game ends ({ending}) after {length}. {_who_won(match)}."
    for seat in sorted(range(len(ranks)), key=ranks.__getitem__):
        detail = narrator.result(state, seat)
        line = f"  {ranks[seat]}. Seat {seat + 1} ({bots[seat]}) scores {state.score[seat]}"
        yield f"{line}: {detail}." if detail else f"{line}."


def _who_won(match: Match) -> str:
    outcome, winners = match.game.outcome, match.winners()
    if isinstance(outcome, Payoff):
        return "Each seat keeps its score"
    if isinstance(outcome, Cooperative):
        return "The table wins" if winners else "The table loses"
    if not winners:
        return "Every seat is out, so nobody wins"
    numbers = " and ".join(str(seat + 1) for seat in winners)
    if isinstance(outcome, Teams):
        teams = (outcome.team_of(match.state, match.rules, seat) for seat in winners)
        names = " and ".join(outcome.names[team] for team in dict.fromkeys(teams))
        return f"The win goes to {names} ({'seats' if len(winners) > 1 else 'seat'} {numbers})"
    return f"Seats {numbers} share the win" if len(winners) > 1 else f"Seat {numbers} wins"
