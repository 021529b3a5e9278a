"""Games a second for each game, on one thread and on two, with all measures recorded.

python benchmarks/speed.py [GAME ...]
"""

import statistics
import sys
import time
import zlib

from joblib import Parallel, delayed

from balance.engine.simulator import simulator_for
from balance.games import find_game, game_names

PLAYERS = 4
SECONDS = 0.5
REPEATS = 7


def timed(game_name: str, bot: str, games: int, threads: int) -> tuple[float, int]:
    """Games a second when each thread plays `games`, and a checksum of the first thread's."""
    game = find_game(game_name)
    simulator, rules = simulator_for(game), game.prepare(game.parameters.resolve({}), PLAYERS).rules
    simulator.compile(rules)
    seating = [game.player(bot)] * PLAYERS
    batches = [simulator.batch(rules, [seating], 1, range(games)) for _ in range(threads)]
    began = time.perf_counter()
    Parallel(threads, backend="threading")(delayed(simulator.play)(batch) for batch in batches)
    seconds = time.perf_counter() - began
    return games * threads / seconds, zlib.crc32(batches[0].seats["score"][:100].tobytes())


def search_speed(game_name: str, players: int = 2) -> float:
    """Games a second of one `search` at its default budget among planners."""
    game = find_game(game_name)
    simulator = simulator_for(game, ["search"])
    rules = game.prepare(game.parameters.resolve({}), players).rules
    simulator.compile(rules)
    seating = [game.player("search")] + [game.player("planner")] * (players - 1)
    began, games = time.perf_counter(), 0
    while games < 3 or time.perf_counter() - began < 4 * SECONDS:
        simulator.play(simulator.batch(rules, [seating], 1, range(games, games + 1)))
        games += 1
    return games / (time.perf_counter() - began)


def main() -> None:
    for game in sys.argv[1:] or game_names():
        for bot in ("random", "planner"):
            games = max(100, int(timed(game, bot, 100, 1)[0] * SECONDS))
            pairs = [
                [timed(game, bot, games, threads) for threads in (1, 2)] for _ in range(REPEATS)
            ]
            one, two = (statistics.median(pair[index][0] for pair in pairs) for index in (0, 1))
            print(
                f"{game:16} {bot:8} {one:8,.0f} on one thread, {two:8,.0f} on two "
                f"(×{two / one:.2f}), checksum {pairs[0][0][1]:08x}"
            )
        print(f"{game:16} search   {search_speed(game):8.2f} on one thread, against one planner")


if __name__ == "__main__":
    main()
