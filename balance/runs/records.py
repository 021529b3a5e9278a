"""What a result folder keeps of follow-ups and searches: sums and scores, not their games."""

from typing import Any

import pydantic

from balance.runs.stored_keys import STORED_KEYS, stored_as

GROUPS = 32  # the groups of deals, whose spread gives an experiment's intervals


class TableOfComponents(pydantic.BaseModel):
    """A table of components, as the study's first cell has it."""

    table: str
    members: str  # the `of` of the tallies that count its rows
    rows: list[str] = []  # the rows of the table's file
    cost_column: str = ""
    costs: dict[str, float] = {}
    staples: list[str] = []  # rows that the game is built on, which get no verdict


class Wins(pydantic.BaseModel):
    """One seat's wins and games, by group of deals."""

    wins: list[int]  # in WHOLE_WIN units
    games: list[int]  # the games that finished


class Tried(pydantic.BaseModel):
    """One component, with one seat banned from it or forced to take it."""

    banned: Wins
    adapted: Wins | None = None  # like `banned`, for a learned bot that has trained under the ban
    # These count the games that offer the component to the seat. If it is drawn, they count the
    # games after drawing it, and after any draw that could have given it.
    with_it: Wins | None = None
    without_it: Wins | None = None


class Offers(pydantic.BaseModel):
    """How often one component was offered and taken, by group of deals."""

    offered: list[int]
    taken: list[int]


class Experiments(pydantic.BaseModel):
    """The experiments on the components of one matchup.

    All have the same deals, with each seat in turn.
    """

    model_config = STORED_KEYS

    matchup: int = stored_as("play")
    treatments_digest: str = ""  # a hash of the bots' records under the bans
    deals: int
    capped: int  # the capped games, in all experiments together
    usual: Wins
    # The wins of a learned bot that has trained as long without a ban
    usual_adapted: Wins | None = None
    tried: dict[str, dict[str, Tried]]  # by table, then by component
    drawn: dict[str, int] = {}  # the tables that no seat chooses to get, with the games watched
    offers: dict[str, dict[str, Offers]] = {}  # in the usual games, if the game has no such tallies


class Pair(pydantic.BaseModel):
    """Two components that stood out among all pairs, as fresh deals then showed them."""

    names: tuple[str, str]
    usual: Wins
    first: Wins  # the wins of a seat that is dealt the first component, or is banned from it
    second: Wins
    both: Wins


class Pairs(pydantic.BaseModel):
    model_config = STORED_KEYS

    matchup: int = stored_as("play")
    table: str
    are_dealt: bool
    looked_at: int
    deals: int  # the deals of the confirmation
    candidates: list[Pair]


class Round(pydantic.BaseModel):
    """A column's values, and the effects that its rows showed with them."""

    values: dict[str, float]
    seed: int
    rows: list[str] = []  # that were measured
    effects: dict[str, tuple[float, float]] = {}  # beyond the typical one, with the standard error
    unoffered: list[str] = []  # rows that no seat could get
    missed: dict[str, float] = {}  # each missed target's shortfall
    illegal: str = ""  # why these values cannot be played


class Pricing(pydantic.BaseModel):
    """The search behind a run that sets a column's old and new values side by side."""

    table: str
    members: str
    column: str
    fixed: list[str]
    only: list[str] = []
    keeps_total: bool
    old: dict[str, float]
    new: dict[str, float]
    rounds: list[Round]
    moves_effects: bool  # False if the column is not shown to move any
    panel: dict[str, tuple[Round, Round]] = {}  # in folders of 0.1: before and after, by player


class Stopping(pydantic.BaseModel):
    """How `precision` chose the number of games."""

    precision: float
    pilot: int
    # The games needed, by the pilot's reckoning; None if it had no finished game
    needed: int | None
    cap: int


class Candidate(pydantic.BaseModel):
    """One candidate of a tuning's search."""

    point: dict[str, Any]  # as the sampler sees it
    settings: dict[str, Any]  # as a study file would have it
    distance: float  # the distance from the baseline, 0 to 1
    illegal: str = ""  # why its rules cannot be played
    loss: float | None = None
    games: int = 0
    misses: dict[str, float] = {}  # each target's shortfall
    seconds: float = 0


class Finalist(pydantic.BaseModel):
    name: str  # the name of the finalist's variant, or of its bot
    settings: dict[str, Any]
    distance: float


class Tuning(pydantic.BaseModel):
    """The search behind a run that confirms its finalists."""

    model_config = STORED_KEYS

    bot: str | None  # the bot whose weights were fitted; None for the rules
    stopped: str
    candidates: list[Candidate] = stored_as("trials")
    importances: dict[str, float]
    # The importances come from undoing the best candidate's changes in turn
    is_by_undoing: bool = False
    finalists: list[Finalist]


class Rollouts(pydantic.BaseModel):
    """Sums over games that went on twice from the same position, by (group of deals, stage)."""

    model_config = STORED_KEYS

    matchup: int = stored_as("play")
    deals: int
    stages: list[int]  # in per cent of a game's moves
    pairs: list[int]  # by stage, the pairs in which both games finished
    shared: list[list[float]]  # sums of the products of a pair's outcomes, less the seat's mean
    total: list[list[float]]  # sums of the squares of those outcomes
