"""What a result folder keeps of a training."""

import pydantic

from balance.learning.network.model import Training

HABIT_STAGES = ("early", "in the middle", "late")  # thirds of a game's moves


class Habit(pydantic.BaseModel):
    """How often in a game a seat does something, when it is the learned bot and when it is not."""

    kind: str  # the kind of move
    component: str = ""
    stage: str = ""  # the stage of the game; empty for the whole of it
    learned: float
    scripted: float
    error: float  # the standard error of their difference


class Learning(pydantic.BaseModel):
    """The training behind a run of `learn`."""

    bot: str  # the bot that plays with the trained model
    is_advised: bool
    is_exploiting: bool
    training: Training
    yardstick: str  # where its checkpoints were measured, as in "against planner"
    compared_with: str  # the bot behind `scripted`
    compared_in: int  # the cell in which the habits were compared
    compared_games: int
    habits: list[Habit]
