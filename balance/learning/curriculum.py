"""What one training covers, and whether a model fits that already."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from balance.engine import BaseRules, Game
from balance.engine.compiler.stamp import digest
from balance.engine.network.model import Model
from balance.engine.training.trainer import Lesson
from balance.errors import InputError
from balance.study.spec import LearnSpec

USUAL_SEED = 1


@dataclass(frozen=True)
class Curriculum:
    game: Game
    lessons: Sequence[Lesson]
    settings: LearnSpec
    seed: int = USUAL_SEED
    is_alone: bool = False  # against the lessons' bots, to exploit them
    start: Model | None = None  # to go on from, in place of a shipped model

    @cached_property
    def rule_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule_key(self.game, one.rules) for one in self.lessons))

    @property
    def is_advised(self) -> bool:
        has_adviser = self.game.own_strategies[self.game.default_bot].policy is not None
        return has_adviser and not self.settings.unadvised

    def is_covered_by(self, model: Model) -> bool:
        return set(self.rule_keys) <= set(model.training.rules)


def self_play(
    game: Game, rules: Iterable[BaseRules], settings: LearnSpec, seed: int = USUAL_SEED
) -> Curriculum:
    """Under each of these rules once, in an order that does not depend on theirs."""
    distinct, default = {rule_key(game, one): one for one in rules}, game.player(game.default_bot)
    lessons = [Lesson(one, [default] * one.players) for _, one in sorted(distinct.items())]
    return Curriculum(game, lessons, settings, seed)


def rule_key(game: Game, rules: BaseRules) -> str:
    """The game's usual rules keep their key even when their packing changes."""
    packed = rules.raw.tobytes()
    is_usual = packed == _usual_rules(game, rules.players)
    return f"{rules.players} players, {'usual rules' if is_usual else digest(packed)}"


@cache
def _usual_rules(game: Game, players: int) -> bytes | None:
    try:
        return game.prepare(game.parameters.resolve({}), players).rules.raw.tobytes()
    except InputError:
        return None
