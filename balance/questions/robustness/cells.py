"""The study again with each scripted bot, and a match that shows how strong that bot is."""

from collections.abc import Iterator

from balance.engine.authoring.bots import SEARCH
from balance.study import Study
from balance.study.designs import Added, alone, line_up, scripted_bots

SELF_PLAY, STRENGTH = "robust", "strength"  # the kinds of its cells
_GAMES = 2_000  # of a match, which is enough to show that a bot hardly ever wins


def self_play(study: Study, players: int) -> Iterator[Added]:
    """Seat each bot but `random` at a table of its own, and alone among the study's bots."""
    own = line_up(study)
    is_slow = any(bot.strategy.name == SEARCH for bot in own)
    games = None if study.precision or is_slow else _GAMES  # None gives it the study's number
    for bot in (bot for bot in scripted_bots(study) if bot.strategy.policy):
        yield Added(f"all {bot.name}", [[bot] * players], SELF_PLAY, (bot,))
        if players > 1 and bot not in own:
            tables = [seating for field in own for seating in alone(bot, field, players)]
            yield Added(f"one {bot.name}", tables, STRENGTH, (bot,), games=games)
