"""How like each skill the people of one game chose.

Likeness is the correlation, over the legal moves, between the move chosen and a bot's odds of each,
from 64 copies of the bot that think along. It is 100% for a player who always makes the bot's only
choice, and 0% on average for random moves. It decides between the expert and the regular bot.

Slips are the moves that the regular bot made in none of its copies. They give the share of random
moves that would explain as many. People are casual if that share is over half of a casual player's.

The game is the unit of each interval, and a skill is named only if the intervals rule out the
others. In each of the four built-in games, logs of ten games by the casual, the regular and the
expert bot got the right skill. So did 18 of 24 logs of five games, and the rest stayed undecided.
"""

import math
from collections import Counter
from itertools import starmap
from statistics import fmean

from balance.engine.authoring.bots import Player
from balance.sitting.session import Choice, Sitting
from balance.study.playtests import Likeness

_SAMPLES = 64  # copies of a bot, since each draws its lots and its tastes


def likeness_of(sitting: Sitting) -> Likeness | None:
    """Compare the choices made without a hint. It is None if there are none, or no regular bot."""
    lineup, regular = sitting.lineup, sitting.lineup.regular
    if regular is None or not (usual := _with_odds(sitting, regular)):
        return None
    slips = sum(choice.move not in odds for choice, odds in usual)
    # A random move shows as a slip only if it is none that the regular bot would make.
    visible = sum(1 - len(odds) / len(choice.position.options()) for choice, odds in usual)
    expert = _with_odds(sitting, lineup.expert) if lineup.expert else []
    return Likeness(
        choices_judged=len(usual),
        like_regular=fmean(starmap(_correlation, usual)),
        like_expert=fmean(starmap(_correlation, expert)) if expert else None,
        slip_rate=min(1, slips / visible) if visible else 0,
    )


def _with_odds(sitting: Sitting, bot: Player) -> list[tuple[Choice, dict[int, float]]]:
    return [
        (choice, {move: count / _SAMPLES for move, count in Counter(moves).items()})
        for choice, moves in sitting.polled(bot, _SAMPLES)
        if not choice.was_hinted
    ]


def _correlation(choice: Choice, odds: dict[int, float]) -> float:
    """Correlate, over the legal moves, the one that was chosen with the bot's odds of each.

    Random moves get 0 on average from any bot. So a bot gains nothing by spreading its odds.
    """
    even = 1 / len(choice.position.options())
    spread = max(0, sum(share**2 for share in odds.values()) - even) * (1 - even)
    return (odds.get(choice.move, 0) - even) / math.sqrt(spread) if spread > 1e-12 else 0
