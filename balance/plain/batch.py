"""A batch of a plain game, and how a worker's lists become the rows that every game has."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from balance.engine.authoring.base import member_names
from balance.engine.authoring.bots import Player
from balance.engine.authoring.contract import CAPPED
from balance.engine.authoring.measures import HOLDING_BITS, MISSING, Holding, Measure
from balance.engine.authoring.records import Array, Record, Rows
from balance.engine.authoring.taking import taken_tables
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import BaseBatch
from balance.plain.definition import PlainGame
from balance.plain.playing.orders import NUMBERS_OF_A_GAME, TALLY_GROUPS, Played
from balance.plain.rules import PlainRules
from balance.plain.vocabulary import usual_ending


@dataclass
class PlainBatch(BaseBatch):
    game: PlainGame
    rules: PlainRules
    bots: list[Player]
    bot_digests: list[str]
    _rows: "_Rows | None" = None

    def take(self, played: Played) -> None:
        """Take the games of all its deals."""
        self._rows = _Rows(self, played)
        self.job.decisions, self.job.done = int(self._rows.moves.sum()), self.job.deals

    @property
    def _filled(self) -> "_Rows":
        return self._rows or _Rows(self, Played())

    @property
    def games(self) -> Array:
        return self._filled.games

    @property
    def seats(self) -> Array:
        return self._filled.seats

    @property
    def tallies(self) -> Array:
        return self._filled.tallies

    @property
    def rounds_in_play(self) -> Array:
        return self._filled.rounds

    @property
    def wider_game(self) -> PlainGame | None:
        return None if self._filled.game is self.game else self._filled.game

    def digests(self) -> list[str]:
        given = self.work.raw, self.rules.raw, self.seatings
        return [*(digest(array.tobytes()) for array in given), *self.bot_digests]


class _Rows:
    def __init__(self, batch: PlainBatch, played: Played) -> None:
        self._played, self._members = played, member_names(batch.rules)
        self._players, self._first_deal = batch.seatings.shape[1], batch.job.first_deal
        self._seatings = len(batch.seatings)
        known = batch.game.blueprint.vocabulary
        self._vocabulary = known.widened(played)
        is_wider = self._vocabulary is not known
        self.game = batch.game.with_vocabulary(self._vocabulary) if is_wider else batch.game
        numbers = np.array(played.games, np.int64).reshape(-1, NUMBERS_OF_A_GAME).T
        self._placings, self.moves, self._turns, self.rounds, self._was_offered = numbers
        self.games = self._blank(self.game.game_row, len(self.moves))
        self.seats = self._blank(self.game.seat_row, len(self.moves), self._players)
        if len(self.moves):
            self._fill_games()
            self._fill_seats()
            self._fill_notes()
            self.games["end"][~self.games["finished"]] = CAPPED

    def _blank(self, layout: type[Record], *shape: int) -> Array:
        """Make rows in which every measure is missing. A holding gets only the words it needs."""
        fields: list[Any] = []
        for name, spec in layout.fields.items():
            held = self._members[spec.about.of] if isinstance(spec.about, Holding) else None
            fields.append(
                (name, spec.dtype, () if held is None else (-(-len(held) // HOLDING_BITS),))
            )
        rows = np.zeros(shape, fields)
        for name, spec in layout.fields.items():
            if isinstance(spec.about, Measure) and spec.dtype.kind != "b":
                rows[name] = np.nan if spec.dtype.kind == "f" else MISSING
        return rows

    def _by_placing(self, values: list[Any]) -> Array:
        return np.array(values)[self._placings]

    def _fill_games(self) -> None:
        games, placings, vocabulary = self.games, self._played.placings, self._vocabulary
        games["finished"] = self._by_placing([placing.finished for placing in placings])
        games["was_offered"] = self._was_offered
        if vocabulary.questions:
            games["turns"] = self._turns if self._players > 1 else self.moves
        games["rounds"] = np.where(self.rounds > 0, self.rounds, MISSING)
        missing = games["margin"][0]
        games["margin"] = self._by_placing(
            [missing if v.margin is None else v.margin for v in placings]
        )
        places = {ending: place for place, ending in enumerate(vocabulary.endings)}
        usual = (usual_ending(vocabulary.is_cooperative, any(v.wins)) for v in placings)
        games["end"] = self._by_placing([places.get(ending, 0) for ending in usual])
        if self._played.drama:
            rows, changes, comebacks = map(list, zip(*self._played.drama, strict=True))
            games["lead_changes"][rows] = changes
            games["comeback"][rows] = [MISSING if kind is None else kind for kind in comebacks]

    def _fill_seats(self) -> None:
        seats, placings = self.seats, self._played.placings
        seats["score"] = self._by_placing([placing.scores for placing in placings])
        seats["win"] = self._by_placing([placing.wins for placing in placings])
        seats["rank"] = self._by_placing([placing.ranks for placing in placings])
        if self.game.blueprint.declaration.teams:
            seats["team"] = self._by_placing([placing.teams for placing in placings])
        if self.game.roles:
            seats["role"] = np.reshape(self._played.roles, seats.shape)
        for table, (rows, members) in self._held.items():
            words, bits = np.divmod(members, HOLDING_BITS)
            held = seats.reshape(-1)[f"held_{table}"]
            np.bitwise_or.at(held, (rows, words), np.uint64(1) << bits.astype(np.uint64))

    @cached_property
    def _held(self) -> Mapping[str, tuple[Array, Array]]:
        """Return, by table, the seats' rows and the components that they took, each pair once."""
        found = {}
        for table in taken_tables(self.game).keys() & self._played.held.keys():
            rows, members = np.array(self._played.held[table]).reshape(-1, 2).T
            count = len(self._members[table])
            found[table] = np.divmod(np.unique(rows * count + members), count)
        return found

    def _fill_notes(self) -> None:
        for name, column in self._played.columns.items():
            values = column.values
            if column.kind == "label":
                places = {
                    label: n for n, label in enumerate(self._vocabulary.measures[name].labels)
                }
                values = list(map(places.__getitem__, values))
            (self.seats.reshape(-1) if column.is_of_seats else self.games)[name][column.rows] = (
                values
            )

    @cached_property
    def tallies(self) -> Array:
        tallies, played = Rows(self.game.tallies, TALLY_GROUPS).raw, self._played
        groups = (self._first_deal + np.arange(len(self.games)) // self._seatings) % TALLY_GROUPS
        games_by_group = np.bincount(groups, minlength=TALLY_GROUPS)[:, np.newaxis]
        kinds, wins = len(self.game.move_kinds), self.seats["win"].reshape(-1)
        for group, counts in played.moves.items():
            tallies["moves_of_kind"][group, :kinds, 0] = counts[:kinds]
        tallies["moves_of_kind"][:, :kinds, 1] = games_by_group
        if played.leaders:
            rows, stages, amounts = np.array(played.leaders).T
            _note(tallies["leader_win"], groups[rows], stages, amounts)
        for table in taken_tables(self.game):
            offered, taken = tallies[f"{table}_offered"], tallies[f"{table}_taken"]
            for counters, sums in ((offered, played.offered), (taken, played.taken)):
                for group in range(TALLY_GROUPS):
                    if own := sums.get((table, group)):
                        counters[group, list(own), 0] = list(own.values())
            count = len(self._members[table])
            offered[:, :count, 1], taken[:, :count, 1] = (
                self._players * games_by_group,
                offered[:, :count, 0],
            )
        for table, (rows, members) in self._held.items():
            games = rows // self._players
            kept = self.games["finished"][games]
            _note(tallies[f"{table}_win"], groups[games[kept]], members[kept], wins[rows[kept]])
        if self.game.roles:
            self._note_matchups(tallies["matchup_win"], groups)
        return tallies

    def _note_matchups(self, counters: Array, groups: Array) -> None:
        finished = self.games["finished"]
        roles, wins = self.seats["role"][finished].T, self.seats["win"][finished].T
        for seat in range(self._players):
            for other in (other for other in range(self._players) if other != seat):
                pairs = roles[seat] * len(self.game.roles) + roles[other]
                _note(counters, groups[finished], pairs, wins[seat])


def _note(counters: Array, groups: Array, members: Array, amounts: Array) -> None:
    """Count an occasion with its amount for each member, as the engine's `note` does."""
    np.add.at(counters[:, :, 0], (groups, members), amounts)
    np.add.at(counters[:, :, 1], (groups, members), 1)
