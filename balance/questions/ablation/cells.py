"""One seat banned from each kind of move in turn."""

from collections.abc import Iterator
from dataclasses import replace

from balance.engine.authoring.description import CHOICES
from balance.study import Study
from balance.study.designs import Added, alone, single_bot


def bans(study: Study, players: int) -> Iterator[Added]:
    """The control is the same seatings with no ban, so its games differ by the ban alone."""
    study.game.require(CHOICES, "ablate")
    bot = single_bot(study, "ablate")
    watched = replace(bot, name=f"{bot.name} with no ban")
    yield Added("no ban", alone(watched, bot, players), "control", (watched, bot))
    left_out = {*bot.banned, *study.unused}
    for kind in (kind for kind in study.game.move_kinds if kind not in left_out):
        banned = replace(bot, name=f"{bot.name} without {kind}", banned=(*bot.banned, kind))
        yield Added(f"ban on {kind}", alone(banned, bot, players), "ban", (banned, bot), kind)
