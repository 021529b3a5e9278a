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
from balance.engine.authoring.default_narrator import narrator_for
from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.authoring.measures import WHOLE_WIN, Measure
from balance.engine.authoring.narration import Narrator, move_name
from balance.engine.authoring.observation import observation
from balance.engine.authoring.outcomes import Cooperative, Teams
from balance.engine.authoring.ranking import rank_of
from balance.engine.authoring.records import Array, Rows
from balance.engine.authoring.referee import pool_kernel, win_kernel
from balance.engine.authoring.story_lines import ending_line, seat_lines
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

    def copy(self) -> "Match":
        """Return a match that goes on from the same position, with the same luck to come."""
        twin = copy.copy(self)
        twin.state, twin.luck = self.state.copy(), Rows(Stream, self.luck.raw.copy())
        return twin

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

    def wins(self) -> list[float]:
        """Return each seat's share of the win, once the game is scored."""
        win_of, seats = win_kernel(self.game), range(self.rules.players)
        return [win_of(self.state, self.rules, BaseState(), seat) / WHOLE_WIN for seat in seats]

    def sources(self, seat: int) -> dict[str, float]:
        """Return a seat's points by the measures that are sources, once the game is scored."""
        game = self.game
        sources = {
            name: spec.about.description
            for name, spec in game.seat_row.fields.items()
            if isinstance(spec.about, Measure) and spec.about.source
        }
        rows = Rows(game.seat_row, self.rules.players)
        if sources:
            game.measure(self.state, self.rules, game.game_row(), rows, game.tallies())
        return {description: rows[seat][name] for name, description in sources.items()}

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

    def position_after(self, step: int) -> list[str]:
        """Tell what lies on the table after a step, if the game can say."""
        return []


@dataclass(frozen=True)
class Story(BaseStory):
    """The story of a compiled game, which can also give the position after each step."""

    match: Match  # the match at its end, scored
    moves: Sequence[int]

    def position_after(self, step: int) -> list[str]:
        state = self._states[min(step, len(self.moves))]
        with np.errstate(over="ignore"):
            return narrator_for(self.match.game, self.setup).position(state, None)

    def match_after(self, step: int) -> Match:
        """Return the match after a step, for a picture.

        Its scores are those of the game if it ended there.
        """
        if step == len(self.steps) - 1:
            return self.match
        match = copy.copy(self.match)
        match.state = self._states[step].copy()
        ended = match.copy()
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
    lines = seat_lines(game, bots, match.state.role if game.roles else ())
    lines += narrator.opening(match.state)
    steps, last_round = [Step([*lines], 0)], 0
    with np.errstate(over="ignore"):
        for move in moves:
            before = match.state.copy()
            match.play(move)
            if before.rounds != last_round:
                last_round = before.rounds
                lines += ["", f"Round {last_round}"]
            told = as_sentences(before.seat, narrator.move(before, move, match.state))
            lines += [f"  {line}" for line in told]
            steps.append(Step(told, last_round))
        lines += ["", "At the end", *(f"  {line}" for line in narrator.position(match.state, None))]
    match.score()
    result = result_lines(match, narrator, bots)
    steps.append(Step(result, last_round + 1))
    return Story(game, match.setup, [*lines, "", *result], steps, match.wins(), match, moves)


def as_sentences(seat: int, told: Sequence[str]) -> list[str]:
    """Turn what a narrator tells of a move into a sentence about the seat, and indented lines."""
    deed, *more = told
    return [f"Seat {seat + 1} {deed}.", *(f"  {line}" for line in more)]


def result_lines(match: Match, narrator: Narrator, bots: Sequence[str]) -> list[str]:
    """Tell who has won a scored match, and where each seat's points came from."""
    with np.errstate(over="ignore"):
        return list(_result(match, narrator, bots))


def _result(match: Match, narrator: Narrator, bots: Sequence[str]) -> Iterator[str]:
    state, ranks = match.state, match.ranks()
    length = f"{counted(state.rounds, 'round')} and {counted(state.turns, 'turn')}"
    game, outcome, winners = match.game, match.game.outcome, match.winners()
    team_of = outcome.team_of if isinstance(outcome, Teams) else None
    teams = [team_of(state, match.rules, seat) for seat in winners] if team_of else []
    ending = None if state.end == CAPPED else game.endings[state.end]
    yield ending_line(outcome, ending, length, winners, teams)
    for seat in sorted(range(len(ranks)), key=ranks.__getitem__):
        detail = narrator.result(state, seat) or ", ".join(
            f"{source} {points:g}" for source, points in match.sources(seat).items() if points
        )
        line = f"  {ranks[seat]}. Seat {seat + 1} ({bots[seat]}) scores {state.score[seat]}"
        yield f"{line}: {detail}." if detail else f"{line}."
