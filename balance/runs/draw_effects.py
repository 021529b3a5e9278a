"""From watched games to how seats get a table's components, and to the worth of drawing each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from balance.engine import Array, Game
from balance.engine.playing.draws import CERTAIN
from balance.runs.component_records import Wins

Draws = Any  # the engine's record of the draws in one batch of games

_PASSED_IN_A_DRAFT = 1 / 3  # hands are passed on if so many cards move for each that luck gives
_MOST_UNTRACED = 0.05  # of the cards that leave the decks, for the traced draws to be trusted


def acquiring_kinds(game: Game, table: str, draws: Draws | None) -> tuple[str, ...]:
    """The kinds of move by which a seat chooses to get these components. It draws them if none do.

    Where the game does not say, a move acquires unless it always takes from the seat's own hand.
    In a draft even that acquires, since the hand is passed on.
    """
    kinds = [k for k, taken in game.takes.items() if taken.table == table and k not in game.uses]
    if draws is None or draws.cards_passed > _PASSED_IN_A_DRAFT * _given_by_luck(draws):
        return tuple(kinds)
    elsewhere = dict(zip(game.move_kinds, draws.taken_from_elsewhere, strict=False))
    return tuple(kind for kind in kinds if kind in game.acquires or elsewhere[kind])


def _given_by_luck(draws: Draws) -> int:
    return draws.cards_drawn + int(draws.dealt.sum())


def wins_after_draws(groups: Sequence[Draws], names: Sequence[str]) -> dict[str, tuple[Wins, Wins]]:
    """For each component, the wins after getting it, and after all draws that could have given it.

    `groups` has a record for each group of deals. The opening hand counts as a draw.
    """

    def stacked(field: str) -> Array:
        return np.array([group[field] for group in groups], float)

    games, seat_wins = stacked("games")[:, None, None], stacked("seat_wins")[:, :, None]
    played = stacked("fewest_dealt")[stacked("games") > 0]
    certain = played.min(axis=0) if len(played) else 0  # cards that a seat always starts with
    dealt = stacked("dealt") - certain * games
    got, expected = dealt.sum(axis=1), dealt.sum(axis=1)
    got_wins = (stacked("dealt_wins") - certain * seat_wins).sum(axis=1)
    expected_wins = (dealt * seat_wins / np.maximum(games, 1)).sum(axis=1)
    untraced = stacked("cards_untraced").sum()
    if untraced <= _MOST_UNTRACED * (untraced + stacked("cards_drawn").sum()):
        got, got_wins = got + stacked("drawn"), got_wins + stacked("drawn_wins")
        expected += stacked("expected") / CERTAIN
        expected_wins += stacked("expected_wins") / CERTAIN
    return {
        name: (_wins(got_wins[:, n], got[:, n]), _wins(expected_wins[:, n], expected[:, n]))
        for n, name in enumerate(names)
    }


def _wins(wins: Array, occasions: Array) -> Wins:
    """With whole numbers of occasions, and each group's share of wins kept."""
    whole = np.round(occasions)
    scaled = np.round(wins * whole / np.where(occasions > 0, occasions, 1))
    return Wins(wins=scaled.astype(int).tolist(), games=whole.astype(int).tolist())
