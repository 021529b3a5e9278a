"""From watched games to how seats get a table's components, and to the worth of drawing each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.engine import Array, BaseRules
from balance.engine.authoring.bots import RANDOM
from balance.engine.authoring.description import BaseGame
from balance.engine.playing.base import AnySimulator, BaseBatch, Seating
from balance.engine.playing.draws import CERTAIN, draws_of, watched_tables
from balance.experiments.treatments import Lab, groups_of
from balance.runs.probes import Arrays, Probe, Sample
from balance.runs.records import GROUPS, Wins

Draws = Arrays  # the engine's sums on the draws in some games

_SUMS = (
    *("games", "seat_wins", "dealt", "dealt_wins", "fewest_dealt", "drawn", "drawn_wins"),
    *("expected", "expected_wins", "cards_drawn", "cards_untraced", "cards_passed"),
    "taken_from_elsewhere",
)
_GAMES_TO_CLASSIFY = 50
_PASSED_IN_A_DRAFT = 1 / 3  # hands are passed on if so many cards move for each that luck gives
_MOST_UNTRACED = 0.05  # of the cards that leave the decks, for the traced draws to be trusted


@dataclass(frozen=True)
class _Watched(Probe):
    """Records the engine's sums on the draws of one table."""

    table: str

    def batch(
        self,
        simulator: AnySimulator,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
    ) -> BaseBatch:
        batch = simulator.batch(rules, seatings, seed, deals)
        batch.job.watches_draws = True
        return batch

    def arrays(self, batch: BaseBatch) -> Arrays:
        draws = batch.work[draws_of(self.table)]
        return {name: np.array([draws[name]]) for name in _SUMS}


def acquired_by(lab: Lab, table: str) -> tuple[str, ...]:
    """Find out from a few random games by which kinds of move a seat gets these components."""
    game = lab.study.game
    if table not in watched_tables(game):
        return acquiring_kinds(game, table, None)
    at_random = [game.player(RANDOM.name)] * lab.cell.players
    seen = lab.pilot(lab.sample([at_random], range(_GAMES_TO_CLASSIFY), _Watched(table)))
    return acquiring_kinds(game, table, _summed(seen))


def draw_samples(lab: Lab, table: str, games: int) -> list[Sample]:
    """Plan so many games in which the draws are watched, with a sample for each group of deals."""
    if table not in watched_tables(lab.study.game):
        return []
    seatings = lab.cell.seatings
    return [
        lab.sample([seatings[group * len(seatings) // GROUPS]], deals, _Watched(table))
        for group, deals in enumerate(groups_of(games))
    ]


def _summed(chunks: Arrays) -> Draws:
    fewest = chunks["fewest_dealt"][chunks["games"] > 0]
    sums = {name: values.sum(axis=0) for name, values in chunks.items()}
    return sums | ({"fewest_dealt": fewest.min(axis=0)} if len(fewest) else {})


def acquiring_kinds(game: BaseGame, table: str, draws: Draws | None) -> tuple[str, ...]:
    """The kinds of move by which a seat chooses to get these components. It draws them if none do.

    Where the game does not say, a move acquires unless it always takes from the seat's own hand.
    In a draft even that acquires, since the hand is passed on.
    """
    kinds = [k for k, taken in game.takes.items() if taken.table == table and k not in game.uses]
    if draws is None or draws["cards_passed"] > _PASSED_IN_A_DRAFT * _given_by_luck(draws):
        return tuple(kinds)
    elsewhere = dict(zip(game.move_kinds, draws["taken_from_elsewhere"], strict=False))
    return tuple(kind for kind in kinds if kind in game.acquires or elsewhere[kind])


def _given_by_luck(draws: Draws) -> int:
    return int(draws["cards_drawn"] + draws["dealt"].sum())


def wins_after_draws(
    samples: Sequence[Arrays], names: Sequence[str]
) -> dict[str, tuple[Wins, Wins]]:
    """Return each component's wins after getting it, and after all draws that could give it.

    `samples` are the arrays of `draw_samples`. The opening hand counts as a draw.
    """

    groups = [_summed(sample) for sample in samples]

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
    """Round each group's occasions to a whole number, and scale its wins to keep their share."""
    whole = np.round(occasions)
    scaled = np.round(wins * whole / np.where(occasions > 0, occasions, 1))
    return Wins(wins=scaled.astype(int).tolist(), games=whole.astype(int).tolist())
