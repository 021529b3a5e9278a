"""Each shipped model's strength and headline figures, as the table in docs/learning.md.

python benchmarks/compare_seeds.py [GAME ...]
"""

import sys

import balance
from balance.games import find_game, game_names
from balance.learning.model_cache import shipped_folder

PLAYERS, GAMES = 4, 20_000
DUELS = 10_000  # games against one planner


def figures(
    game: str, bots: list[str], model: str, players: int = PLAYERS, games: int = GAMES
) -> dict[tuple[str, str], float]:
    named = {"learned": {"model": model}} if model else {}
    summary = balance.run(
        game, players=players, games=games, bots=bots, bot=named, report=False
    ).summary
    return dict(zip(zip(summary.metric, summary.of, strict=True), summary.estimate, strict=True))


def row(game: str, name: str, model: str = "") -> list[str]:
    others = PLAYERS - 1
    duel = alone = outnumbered = ""
    if model:
        against_one = figures(game, ["learned", "planner"], model, 2, DUELS)
        duel = f"{100 * against_one['bot_win', 'learned']:.1f}"
        among_planners = figures(game, ["learned", *["planner"] * others], model)
        among_learned = figures(game, ["planner", *["learned"] * others], model)
        alone = f"{100 * among_planners['bot_win', 'learned']:.1f}"
        outnumbered = f"{100 * among_learned['bot_win', 'planner']:.1f}"
    own = figures(game, ["learned" if model else "planner"], model)
    seats = " / ".join(f"{100 * own['seat_win', str(seat + 1)]:.1f}" for seat in range(PLAYERS))
    return [
        find_game(game).title,
        name,
        duel,
        alone,
        outnumbered,
        seats,
        f"{own['rounds', '']:.1f}",
    ]


def main() -> None:
    for game in sys.argv[1:] or game_names():
        files = sorted(shipped_folder(find_game(game)).glob("*.npz"))
        bots = [("planner", ""), *((file.stem.replace("-", " "), str(file)) for file in files)]
        for name, model in bots:
            print(f"| {' | '.join(row(game, name, model))} |", flush=True)


if __name__ == "__main__":
    main()
