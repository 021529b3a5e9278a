"""The study again, with each sensible bot."""

from collections.abc import Iterator

from balance.experiments.other_players import in_self_play
from balance.study import Study
from balance.study.designs import Added, scripted_bots


def self_play(study: Study, players: int) -> Iterator[Added]:
    """Self-play by each bot that plays with any sense, which is all but `random`."""
    return in_self_play([bot for bot in scripted_bots(study) if bot.strategy.policy], players)
