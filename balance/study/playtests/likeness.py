"""The columns that `balance play` adds to a log: the rules' key, and how the people chose."""

from typing import Annotated

import pydantic

from balance.engine.authoring.description import BaseGame, Setup
from balance.engine.playing.base import simulator_for
from balance.games import find_game, is_game
from balance.learning.curriculum import rule_key
from balance.system.disk import checksum

RULES_KEY = "rules_key"

_Correlation = Annotated[float, pydantic.Field(ge=-1, le=1)]


class Likeness(pydantic.BaseModel):
    """How like each skill the people of one game chose. 1 is always alike, and 0 is chance."""

    choices_judged: int = pydantic.Field(ge=1)
    like_regular: _Correlation
    like_expert: _Correlation | None = None  # None if the game had no expert
    # The share of random moves with which the regular bot would stray as often as they did
    slip_rate: float = pydantic.Field(ge=0, le=1)


def rules_key(game: BaseGame, setup: Setup) -> str:
    """Return a short key of the rules, and of their code if the game is the user's own.

    Its letter keeps spreadsheets from reading a number.
    """
    key = rule_key(game, setup.rules)
    if not (is_game(game.name) and game.pack is find_game(game.name).pack):
        key += next(iter(simulator_for(game).fingerprint().values()))
    return f"r{checksum(key.encode())[:10]}"
