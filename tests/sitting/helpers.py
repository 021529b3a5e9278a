from dataclasses import replace

from balance.sitting.likeness import likeness_of
from balance.sitting.session import Sitting

ALWAYS_THE_FIRST = "1\n" * 3000


def ending(result):
    return result.stdout[result.stdout.index("== The end") :].split("\nTo try")[0]


def drawn_log(lineup, bot, games):
    """Let a bot sit in for the people. The bots that judge it do not share its whims."""
    for deal in range(games):
        drawn = replace(lineup, deal=deal, bots=[bot] * len(lineup.bots), seating_number=1)
        positions = Sitting(drawn).game_of_the_bots()
        chosen = [n for n, position in enumerate(positions[:-1]) if len(position.options()) > 1]
        sitting = Sitting(replace(lineup, deal=deal))
        sitting.follow(positions[-1].moves, chosen)
        yield likeness_of(sitting)
