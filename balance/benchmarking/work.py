"""The work that is timed: the same deals every time, with every measure recorded."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from balance.engine import Game
from balance.engine.authoring.bots import SEARCH
from balance.engine.playing.simulator import Batch
from balance.games import game_names
from balance.plugins import game_with, games_of
from balance.study import Study, load_study
from balance.study.spec import game_in, read_plugins

USUAL_PLAYERS = 4
_SEARCH_IS_SLOWER = 500  # so it plays this many times fewer games


@dataclass(frozen=True)
class Work:
    bot: str
    study: Study

    @property
    def players(self) -> int:
        return self.study.cells[0].players

    @property
    def name(self) -> str:
        return f"{self.study.game.name}, {self.players} players, {self.bot}"

    def batch(self) -> Batch:
        cell, study = self.study.cells[0], self.study
        return study.simulator.batch(
            cell.setup.rules, cell.seatings, study.seed, range(study.games)
        )


def work_for(game: Game, bot: str, players: int, plugins: Sequence[str]) -> Work:
    """Self-play, except that `search` sits alone among default bots."""
    keys = {"players": players, "games": game.bench_games, "bots": [bot], "plugins": plugins}
    if bot == SEARCH:
        keys["bots"] = [bot] + [game.default_bot] * (players - 1)
        keys |= {"fixed_seats": True, "games": -(-game.bench_games // _SEARCH_IS_SLOWER)}
    return Work(bot, load_study(game.name, keys))


def chosen_work(
    games: Sequence[str], bots: Sequence[str], players: int | None, plugins: Sequence[str]
) -> list[Work]:
    """By default every game, with four players or the nearest count, and its main bots."""
    files, names = read_plugins(plugins), []
    for given in games:
        name, files = game_in(given, files)
        names.append(name)
    work: dict[str, Work] = {}
    for name in names or [*game_names(), *games_of(files)]:
        game = game_with(name, files)
        usual = min(max(USUAL_PLAYERS, game.players[0]), game.players[1])
        for bot in bots or _main_bots(game):
            one = work_for(game, bot, players or usual, [file.name for file in files])
            work[one.name] = one
    return list(work.values())


def _main_bots(game: Game) -> list[str]:
    """One for each policy, so no styles."""
    by_policy = {}
    for strategy in reversed(game.own_strategies.values()):
        by_policy[strategy.policy] = strategy.name
    main = {*by_policy.values(), game.default_bot}
    return [name for name in game.own_strategies if name in main]


def checksum(batch: Batch) -> str:
    """Of every game's and seat's row, every tally, and the count of decisions."""
    total = zlib.crc32(str(batch.job.decisions).encode())
    for rows in (batch.games, batch.seats, batch.tallies):
        total = zlib.crc32(rows.tobytes(), total)
    return f"{total:08x}"
