"""Train the models that ship with the built-in games, and put them in place.

    python benchmarks/ship_models.py [GAME ...] [--seeds 1 2 3] [--jobs N]

Each is the model of `balance learn GAME --fresh --seed N` at every player count, with the
`--effort` below.
"""

import argparse

from balance.cli.terminal import ProgressLines
from balance.games import find_game, game_names
from balance.learning.curriculum import self_play
from balance.learning.model_cache import shipped_folder
from balance.learning.network.model_file import model_bytes
from balance.learning.settings import LearnSpec
from balance.learning.teaching import trained_model
from balance.system.disk import write_atomically

EFFORTS = {"taschkent": 5.0}  # the other games have 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    for seed in asked.seeds:
        for game in map(find_game, asked.games):
            usual = game.parameters.resolve({})
            rules = [game.prepare(usual, players).rules for players in game.player_counts]
            settings = LearnSpec(fresh=True, effort=EFFORTS.get(game.name, 1.0))
            curriculum = self_play(game, rules, settings, seed)
            model = trained_model(curriculum, asked.jobs, ProgressLines())
            write_atomically(shipped_folder(game) / f"seed-{seed}.npz", model_bytes(model))


if __name__ == "__main__":
    main()
