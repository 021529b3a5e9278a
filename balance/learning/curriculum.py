"""What one training covers, and whether a model fits that already."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from balance.engine import BaseRules
from balance.engine.authoring.description import BaseGame
from balance.engine.playing.digests import rules_digest
from balance.errors import InputError
from balance.games import find_game, is_game
from balance.learning.network.model import Model
from balance.learning.settings import LearnSpec
from balance.learning.training.trainer import Lesson

USUAL_SEED = 1


@dataclass(frozen=True)
class Curriculum:
    game: BaseGame
    lessons: Sequence[Lesson]
    settings: LearnSpec
    seed: int = USUAL_SEED
    is_alone: bool = False  # the bot trains against the lessons' bots alone, to exploit them
    start: Model | None = None  # the model to go on from, in place of a shipped one

    @cached_property
    def rule_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule_key(self.game, one.rules) for one in self.lessons))

    @property
    def is_advised(self) -> bool:
        has_adviser = self.game.own_strategies[self.game.default_bot].policy is not None
        return has_adviser and not self.settings.unadvised

    def is_covered_by(self, model: Model) -> bool:
        return all(was_trained_on(model, self.game, one.rules) for one in self.lessons)


def self_play(
    game: BaseGame, rules: Iterable[BaseRules], settings: LearnSpec, seed: int = USUAL_SEED
) -> Curriculum:
    """Plan self-play under each of these rules once, in an order that does not depend on theirs."""
    distinct, default = {rule_key(game, one): one for one in rules}, game.player(game.default_bot)
    lessons = [Lesson(one, [default] * one.players) for _, one in sorted(distinct.items())]
    return Curriculum(game, lessons, settings, seed)


def rule_key(game: BaseGame, rules: BaseRules) -> str:
    """Return the key by which a model records the rules that it was trained on.

    A built-in game's usual rules keep their key even when their packing changes. A plugin's usual
    rules change with any edit to its tables, so they are recorded by their hash like all others.
    """
    is_built_in = is_game(game.name) and game.pack is find_game(game.name).pack
    if is_built_in and _are_usual(game, rules):
        return _usual_key(rules)
    return f"{rules.players} players, {rules_digest(rules)}"


def was_trained_on(model: Model, game: BaseGame, rules: BaseRules) -> bool:
    known = model.training.rules  # version 0.1 recorded a plugin's usual rules by name too
    return rule_key(game, rules) in known or (
        _are_usual(game, rules) and _usual_key(rules) in known
    )


def _are_usual(game: BaseGame, rules: BaseRules) -> bool:
    return rules.raw.tobytes() == _usual_rules(game, rules.players)


def _usual_key(rules: BaseRules) -> str:
    return f"{rules.players} players, usual rules"


@cache
def _usual_rules(game: BaseGame, players: int) -> bytes | None:
    try:
        return game.prepare(game.parameters.resolve({}), players).rules.raw.tobytes()
    except InputError:
        return None
