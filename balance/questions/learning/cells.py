"""The games that show how strong a trained bot is."""

from collections.abc import Iterator
from dataclasses import replace

from balance.engine import Cooperative
from balance.engine.authoring.bots import Player
from balance.errors import InputError
from balance.experiments.other_players import played_by
from balance.study import Study
from balance.study.designs import Added, alone, extended

ALONE, OUTNUMBERED = "learned alone", "outnumbered"
TABLE, EXPLOITING = "scripted table", "exploiting"
MOST_SEATINGS = 24  # of a table that is exploited


def in_self_play(study: Study, learner: Player, rival: Player) -> Study:
    """The study's own cells with the learner in every seat, and matches against the rival."""

    def matches(study: Study, players: int) -> Iterator[Added]:
        if isinstance(study.game.outcome, Cooperative) or players == 1:
            yield Added(f"table of {rival.name}", [[rival] * players], TABLE, (rival, learner))
            return
        pairs = [(ALONE, learner, rival), (OUTNUMBERED, rival, learner)]
        for kind, one, field in pairs if players > 2 else pairs[:1]:
            name = f"{one.name} among {field.name}"
            yield Added(name, alone(one, field, players), kind, (one, field))

    cells = played_by(learner, study.cells)
    bots = {**study.bots, learner.name: learner}
    return extended(replace(study, cells=cells, bots=bots), matches)


def exploited(study: Study, exploiter: Player) -> Study:
    """The study as it is, and with the exploiter in each seat in turn."""
    if isinstance(study.game.outcome, Cooperative) or any(c.players < 2 for c in study.cells):
        raise InputError("--exploit needs seats that play against each other")
    if any(len(cell.seatings) > MOST_SEATINGS for cell in study.cells):
        raise InputError(f"--exploit takes a table with at most {MOST_SEATINGS} seatings")

    def matches(study: Study, players: int) -> Iterator[Added]:
        table = next(cell.seatings for cell in study.cells if cell.players == players)
        seatings = [
            [*seating[:seat], exploiter, *seating[seat + 1 :]]
            for seating in table
            for seat in range(players)
        ]
        yield Added(f"{exploiter.name} at the table", seatings, EXPLOITING, (exploiter,))

    return extended(study, matches)
