"""Where the learned bot plays unlike a scripted one: in the same seat, on the same deals."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from balance.engine import NOTHING, Array, Cooperative, kind_of, names_of
from balance.engine.authoring.description import BaseGame
from balance.learning.bot import LEAST_ODDS
from balance.learning.network.model import Model
from balance.learning.network.numbers import named_tables
from balance.learning.records import HABIT_STAGES, Habit
from balance.learning.training.trainer import Lesson, Trainer, fixtures_for, trainer_class

_GAMES = 2000
# The most moves that are kept, so fewer games are watched if they are very long
_MOST_MOVES = 2_000_000


class _Deeds:
    """The watched seat's moves."""

    def __init__(self, trainer: Trainer, is_learned: bool) -> None:
        players, fixtures = trainer.lessons[0].rules.players, fixtures_for(_GAMES)
        fixtures["deal"] = np.arange(_GAMES)
        seats = fixtures["deal"] % players
        together = isinstance(trainer.game.outcome, Cooperative)
        if is_learned:
            fixtures["learners"] = (1 << players) - 1 if together else 1 << seats
        deeds = trainer.watch(fixtures, _MOST_MOVES).deeds
        lengths = fixtures["moves"].astype(np.int64)
        self.whole_games = int((lengths.cumsum() <= _MOST_MOVES).sum())
        numbers = np.arange(len(deeds)) - (lengths.cumsum() - lengths)[deeds["fixture"]]
        stages = len(HABIT_STAGES) * numbers // lengths[deeds["fixture"]]
        is_own = deeds["seat"] == seats[deeds["fixture"]]
        self.games, self.stages = deeds["fixture"][is_own], stages[is_own]
        self.kinds = np.asarray(kind_of(deeds["move"][is_own]))
        self.components = deeds["components"][is_own]

    def counts(self, kind: int, component: int, stage: int | None) -> Array:
        """Count the matching moves in each game."""
        chosen = self.kinds == kind
        if stage is not None:
            chosen &= self.stages == stage
        if component != NOTHING:
            chosen[chosen] = (self.components[chosen] == component).any(axis=1)
        return np.bincount(self.games[chosen], minlength=_GAMES)


def habits(game: BaseGame, lesson: Lesson, model: Model, seed: int) -> tuple[list[Habit], int]:
    """Compare how often the two bots use each kind of move and each component, by stage and in all.

    The number of games behind the habits is returned too.
    """
    with ThreadPoolExecutor(1) as pool:
        trainer = trainer_class(game)(game, [lesson], pool, 1)
        trainer.seat(model, seed, LEAST_ODDS)
        both = _Deeds(trainer, True), _Deeds(trainer, False)
    games, found = max(1, min(deeds.whole_games for deeds in both)), []
    for kind, component, name in _subjects(game, lesson, both):
        for stage in (None, *range(len(HABIT_STAGES))):
            own, other = (deeds.counts(kind, component, stage)[:games] for deeds in both)
            if not (own.any() or other.any()):
                continue
            habit = Habit(
                kind=game.move_kinds[kind],
                component=name,
                stage="" if stage is None else HABIT_STAGES[stage],
                learned=float(own.mean()),
                scripted=float(other.mean()),
                error=float((own - other).std() / games**0.5),
            )
            found.append(habit)
    return found, games


def _subjects(
    game: BaseGame, lesson: Lesson, both: Sequence[_Deeds]
) -> Iterator[tuple[int, int, str]]:
    """Yield each subject of a habit: a kind of move, a component or NOTHING, and its name.

    A kind's only component is left out.
    """
    tables = named_tables(game)
    for kind in range(len(game.move_kinds)):
        yield kind, NOTHING, ""
        names = names_of(tables[kind], lesson.rules) if kind in tables else ()
        taken = np.concatenate([deeds.components[deeds.kinds == kind] for deeds in both])
        components = [number for number in np.unique(taken).tolist() if 0 <= number < len(names)]
        if len(components) > 1:
            yield from ((kind, number, names[number]) for number in components)
