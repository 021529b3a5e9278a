"""One game, stepped through in Python: for narration, for checks, and for positions in tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.engine.authoring.chance import LUCK_STREAMS, Stream, start
from balance.engine.authoring.contract import CAPPED, Game, Setup, end_game
from balance.engine.authoring.moves import detail_of, kind_of
from balance.engine.authoring.ranking import is_winner, rank_of
from balance.engine.authoring.records import Rows


class Match:
    """A freshly dealt game that plays the moves it is given, and refuses illegal ones."""

    def __init__(self, game: Game, setup: Setup, seed: int = 1, deal: int = 0) -> None:
        self.game, self.setup = game, setup
        self.rules: Any = setup.rules
        self.state: Any = game.state()
        self.luck = Rows(Stream, LUCK_STREAMS)
        with np.errstate(over="ignore"):  # the streams wrap on purpose
            for purpose, stream in enumerate(self.luck):
                start(stream, seed, deal, purpose)
            game.setup(self.state, self.rules, self.luck)

    def legal_moves(self) -> list[int]:
        moves = np.zeros(self.game.most_legal_moves, np.int64)
        with np.errstate(over="ignore"):
            return moves[: self.game.legal_moves(self.state, self.rules, moves)].tolist()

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

    def ranks(self) -> list[int]:
        players = self.rules.players
        return [rank_of(self.state, players, seat) for seat in range(players)]


def move_name(game: Game, move: int) -> str:
    kind, detail = kind_of(move), detail_of(move)
    if move < 0 or kind >= len(game.move_kinds):
        return f"move {move}"
    return f"{game.move_kinds[kind]} ({detail})" if detail else game.move_kinds[kind]


class Narrator:
    """Tells a game in words, for an onlooker who sees everything."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rules: Any = setup.rules

    def opening(self, state: Any) -> list[str]:
        """Lines about the position as dealt."""
        return []

    def move(self, before: Any, move: int, after: Any) -> list[str]:
        """What the seat did, as the rest of a sentence that starts with it; then further lines."""
        raise NotImplementedError

    def result(self, state: Any, seat: int) -> str:
        """Where a seat's final score came from."""
        return ""


@dataclass(frozen=True)
class Story:
    lines: list[str]
    match: Match  # at its end, scored
    moves: Sequence[int]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def tell(match: Match, moves: Sequence[int], bots: Sequence[str]) -> Story:
    """Play `moves` in a fresh match, and narrate them."""
    game = match.game
    narrator = (game.narrator or Narrator)(match.setup)
    lines = [f"Seat {seat + 1}: {bot}" for seat, bot in enumerate(bots)]
    lines += narrator.opening(match.state)
    last_round = 0
    with np.errstate(over="ignore"):
        for move in moves:
            before = match.state.copy()
            match.play(move)
            if before.rounds != last_round:
                last_round = before.rounds
                lines += ["", f"Round {last_round}"]
            if game.narrator:
                deed, *more = narrator.move(before, move, match.state)
            else:
                deed, more = f"plays {move_name(game, move)}", []
            lines += [f"  Seat {before.seat + 1} {deed}.", *(f"    {line}" for line in more)]
        match.score()
        lines += ["", *_result(match, narrator, bots)]
    return Story(lines, match, moves)


def _result(match: Match, narrator: Narrator, bots: Sequence[str]) -> Iterator[str]:
    state, ranks = match.state, match.ranks()
    length = f"{state.rounds} rounds and {state.turns} turns"
    if state.end == CAPPED:
        yield f"The game is capped after {length}. Nobody wins."
    else:
        seats = range(len(ranks))
        winners = [str(seat + 1) for seat in seats if is_winner(state, len(ranks), seat)]
        if len(winners) > 1:
            outcome = f"Seats {' and '.join(winners)} share the win"
        else:
            outcome = f"Seat {winners[0]} wins" if winners else "Every seat is out, so nobody wins"
        yield f"The game ends ({match.game.endings[state.end]}) after {length}. {outcome}."
    for seat in sorted(range(len(ranks)), key=ranks.__getitem__):
        detail = narrator.result(state, seat)
        line = f"  {ranks[seat]}. Seat {seat + 1} ({bots[seat]}) scores {state.score[seat]}"
        yield f"{line}: {detail}." if detail else f"{line}."
