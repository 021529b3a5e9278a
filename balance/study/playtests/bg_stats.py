"""The JSON that the app BG Stats exports: all of a collection's plays, or a shared play."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pydantic
from pydantic.alias_generators import to_camel

from balance.engine import Cooperative
from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.study.playtests.plays import Play
from balance.study.playtests.titles import own_plays
from balance.tables import DataFile, decode
from balance.words import counted

_SUM = re.compile(r"[+-]?\d{1,9}(?:[+-]\d{1,9})*")  # the app keeps a score as it was typed


class _Entry(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Game(_Entry):
    id: int
    name: str


class _Box(_Entry):
    """A game or an expansion that was on the table."""

    game_ref_id: int


class _Player(_Entry):
    score: str | None = None
    winner: bool | None = None
    seat_order: int | None = None  # 0 for all if it was not noted
    start_player: bool | None = None

    @property
    def points(self) -> float | None:
        typed = (self.score or "").replace(" ", "").removesuffix(".0")
        terms = re.findall(r"[+-]?\d+", typed) if _SUM.fullmatch(typed) else []
        return float(sum(map(int, terms))) if terms else None


class _Play(_Box):
    duration_min: pydantic.NonNegativeInt | None = None  # 0 if it was not noted, as are the rounds
    rounds: pydantic.NonNegativeInt | None = None
    ignored: bool | None = None
    player_scores: list[_Player] | None = None
    expansion_plays: list[_Box] | None = None


class _Export(_Entry):
    games: list[_Game]
    plays: list[_Play]

    def titles(self) -> list[str]:
        """Give each play's title. Expansions make it another game, such as `Base + Expansion`."""
        names = {game.id: game.name for game in self.games}
        boxes = ([play, *(play.expansion_plays or [])] for play in self.plays)
        return [
            " + ".join(names.get(box.game_ref_id, f"game {box.game_ref_id}") for box in own)
            for own in boxes
        ]


def read_export(file: DataFile, game: BaseGame) -> tuple[list[Play], list[str]] | None:
    """Give this game's plays and the notices, or None if the file is no such export."""
    if not (export := _parsed(file)):
        return None
    is_own, notices = own_plays(file, game, export.titles())
    own = [(number, play) for number, play in enumerate(export.plays, 1) if is_own[number - 1]]
    plays = [_play(f"{file.name}, play {n}", play, game) for n, play in own if not play.ignored]
    if ignored := len(own) - len(plays):
        left_out = f"{counted(ignored, 'play')} marked to be ignored in statistics"
        notices.append(f"{file.name}: Left out: {left_out}.")
    if unseated := sum(
        bool(play.player_scores and not play.ignored and not _in_order(play.player_scores))
        for _, play in own
    ):
        games = counted(unseated, "game")
        notices.append(f"{file.name}: Seats are not compared in {games} without an order of play.")
    return plays, notices


def _parsed(file: DataFile) -> _Export | None:
    try:
        data: Any = json.loads(decode(file.content))
        if "gameRefId" not in data["plays"][0]:
            return None
    except (InputError, ValueError, LookupError, TypeError, RecursionError):
        return None  # the reader of tables will read it, or say what is wrong
    try:
        return _Export.model_validate(data)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = ", ".join(f"entry {at + 1}" if isinstance(at, int) else at for at in first["loc"])
        raise InputError(f"{file.name}, {place}: {first['msg']}") from None


def _play(place: str, entry: _Play, game: BaseGame) -> Play:
    players = entry.player_scores or []
    play = Play(place, len(players))
    play.note("minutes", float(entry.duration_min) if entry.duration_min else None)
    play.note("rounds", float(entry.rounds) if entry.rounds else None)
    # A score sheet that nobody filled in may be all zeros.
    has_scores = any(player.points for player in players)
    seated = _in_order(players)
    for seat, player in enumerate(seated if has_scores else [], 1):
        play.note("score", player.points, seat)
    if has_scores and not seated:
        play.note_scores_without_seats([player.points for player in players])
    if not isinstance(game.outcome, Cooperative):
        play.note_winners([seat for seat, player in enumerate(seated, 1) if player.winner])
    elif players:
        play.note("success", float(any(player.winner for player in players)))
    return play


def _in_order(players: Sequence[_Player]) -> list[_Player]:
    """Give the players from the one who started, or none if the order of play is not known."""
    seated = sorted(players, key=lambda player: player.seat_order or 0)
    starts = [at for at, player in enumerate(seated) if player.start_player]
    has_order = len({player.seat_order or 0 for player in players}) == len(players)
    if len(starts) > 1 or not (has_order or (starts and len(players) == 2)):
        return []
    first = starts[0] if starts else 0
    return [*seated[first:], *seated[:first]]
