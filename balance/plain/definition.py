"""A function with its sheets and its vocabulary, described as any other game is."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pkgutil import resolve_name
from typing import Any

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.bots import LEARNED, RANDOM, SEARCH, Bot, Strategy, weight
from balance.engine.authoring.description import CHOICES, ROLLOUTS, BaseGame, Setup
from balance.engine.authoring.measures import GameRow, SeatRow, Tallies, measure, tally
from balance.engine.authoring.outcomes import Cooperative, Outcome, Payoff, Ranked, Teams
from balance.engine.authoring.parameters import Parameters
from balance.engine.authoring.records import layout
from balance.engine.authoring.taking import seat_row_with_takes, tallies_with_takes
from balance.plain.authoring import BotDeclaration, Declaration
from balance.plain.parcel import Parcel
from balance.plain.rules import pack
from balance.plain.vocabulary import Noted, Vocabulary
from balance.tables import DataFile
from balance.words import capital, listed, spaced

OWN = "own"  # the one bot of a script that makes all choices by itself

_ELEMENTS = {"count": "i8", "real": "f8", "flag": "?", "label": "i4"}
_NO_POSITION = "a plain function's position cannot be copied, nor its hidden cards dealt again"
_NO_CHOICES = "it never calls game.choose, so all its choices are the script's own"
_IN_THE_WORKER: Any = "the function runs in a worker"  # stands for a policy or a team's kernel
_TRAINING_DECISIONS = 6_000_000
_ABOUT_SCORES = ("score", "top_score", "margin")
_BENCH_GAMES = 1_000


@dataclass(frozen=True, eq=False)
class Blueprint:
    """All that makes a plain game. It is data alone, so it can travel to a cluster."""

    declaration: Declaration
    sheets: Mapping[str, DataFile]
    parcel: Parcel
    vocabulary: Vocabulary


@dataclass(frozen=True, kw_only=True, eq=False)
class PlainGame(BaseGame):
    SIMULATOR = "balance.plain.simulator:plain_simulator"
    TRAINER = "balance.learning.shown.trainer:ShownTrainer"
    state = BaseState  # it declares no piles

    blueprint: Blueprint

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "seat_row", seat_row_with_takes(self))
        object.__setattr__(self, "tallies", tallies_with_takes(self))

    @property
    def has_open_measures(self) -> bool:
        return True

    @property
    def guessed_measures(self) -> tuple[str, ...]:
        vocabulary = self.blueprint.vocabulary
        names: tuple[str, ...] = () if vocabulary.has_scores else (*_ABOUT_SCORES, "rank")
        names += () if vocabulary.has_rounds else ("rounds",)
        return names + (() if "turns" in vocabulary.measures else ("turns",))

    @cached_property
    def own_strategies(self) -> dict[str, Strategy]:
        bots = self.bots if self.lacks(CHOICES) else (RANDOM, *self.bots)
        return {bot.name: bot for bot in bots}

    def general_strategies(self) -> dict[str, Strategy]:
        if self.lacks(CHOICES):
            return {}
        return {
            LEARNED: resolve_name("balance.learning.bot:learned_without_a_kernel")(_IN_THE_WORKER)
        }

    def lacks(self, need: str) -> str:
        if need in (SEARCH, ROLLOUTS):
            return _NO_POSITION
        has_choices = self.blueprint.vocabulary.questions or self.blueprint.declaration.bots
        return _NO_CHOICES if need in (CHOICES, LEARNED, RANDOM.name) and not has_choices else ""

    def completed(self, setup: Setup, parameters: Parameters) -> Setup:
        vocabulary = self.blueprint.vocabulary
        unused = [*(() if vocabulary.has_scores else _ABOUT_SCORES)]
        unused += () if vocabulary.has_standings else ("lead_changes", "comeback")
        if not vocabulary.questions:  # there are no decisions to count in their place
            unused += [name for name in ("rounds", "turns") if name in self.guessed_measures]
        return replace(
            setup,
            notices=[*setup.notices, *_notices(vocabulary, setup.rules.players)],
            unused=unused,
        )

    def with_vocabulary(self, vocabulary: Vocabulary) -> "PlainGame":
        blueprint = replace(self.blueprint, vocabulary=vocabulary)
        return replace(self, blueprint=blueprint, **_measures(blueprint))


def plain_game(blueprint: Blueprint, parameters: type[Parameters]) -> PlainGame:
    game, vocabulary = blueprint.declaration, blueprint.vocabulary
    tables = {name: i.about.table for name, i in parameters.described().items() if i.about.table}
    bots = tuple(map(_strategy, game.bots.values()))
    if not (bots or vocabulary.questions):
        bots = (Strategy(OWN, "The script's own players", _IN_THE_WORKER),)
    pairs = tally(
        len(game.roles) ** 2,
        "Win share of a role at a table with another",
        of="matchups",
        wins=True,
    )
    return PlainGame(
        name=game.name,
        title=game.title,
        version=game.version,
        players=game.players,
        default_players=game.default_players,
        parameters=parameters,
        pack=partial(pack, game),
        outcome=_outcome(blueprint),
        roles=game.roles,
        move_kinds=vocabulary.kinds,
        takes={kind: tables[table].components for kind, table in vocabulary.takes.items()},
        uses=vocabulary.uses,
        move_cap=game.move_cap,
        bench_games=_BENCH_GAMES,
        tallies=layout("Tallies", Tallies, matchup_win=pairs) if game.roles else Tallies,
        bots=bots,
        default_bot=bots[0].name if bots else RANDOM.name,
        training_decisions=_TRAINING_DECISIONS,
        blueprint=blueprint,
        **_measures(blueprint),
    )


def _outcome(blueprint: Blueprint) -> Outcome:
    game, vocabulary = blueprint.declaration, blueprint.vocabulary
    if vocabulary.is_cooperative:
        return Cooperative(won_by=())  # the function's result says so, and not its ending
    if game.teams:
        return Teams(game.teams, _IN_THE_WORKER, dealt=vocabulary.has_dealt_teams)
    return Payoff(*game.payoff) if game.payoff else Ranked()


def _strategy(bot: BotDeclaration) -> Strategy:
    weights = {}
    for name, rule in bot.weights.items():
        is_switch = isinstance(rule.default, bool)
        declared = weight(
            int(rule.default) if is_switch else rule.default,
            rule.description or capital(spaced(name)),
            low=0 if is_switch else -math.inf if rule.low is None else rule.low,
            high=1 if is_switch else math.inf if rule.high is None else rule.high,
            tuned=not is_switch,
        )
        weights[name] = replace(declared, element="f8" if type(rule.default) is float else "i8")
    record = layout("Weights", noise=Bot.fields["noise"], **weights)
    return Strategy(bot.name, bot.description, _IN_THE_WORKER, record)


def _measures(blueprint: Blueprint) -> dict[str, Any]:
    """Return the game's endings, and the layouts of its rows."""
    noted, roles = blueprint.vocabulary.measures, blueprint.declaration.roles
    of_games, of_seats = dict(GameRow.fields), dict(SeatRow.fields)
    points = "f8" if "score" in noted else "i8"
    of_games["margin"] = replace(of_games["margin"], element=points)
    of_seats["score"] = replace(of_seats["score"], element=points)
    if roles:
        of_seats["role"] = _field("role", Noted(True, "label", roles))
    for name in sorted(noted.keys() - {*of_games, *of_seats}):
        (of_seats if noted[name].is_of_seats else of_games)[name] = _field(name, noted[name])
    return {
        "endings": blueprint.vocabulary.endings,
        "game_row": layout("GameRow", **of_games),
        "seat_row": layout("SeatRow", **of_seats),
    }


def _field(name: str, noted: Noted) -> Any:
    declared = measure(capital(spaced(name)), labels=noted.labels)
    return replace(declared, element=_ELEMENTS[noted.kind])


def _notices(vocabulary: Vocabulary, players: int) -> Iterator[str]:
    if vocabulary.is_cooperative and players == 2:
        yield (
            "The game returns True or False, so both players win or lose together. "
            "For a duel, return the winning seat in a set, such as {0}."
        )
    if vocabulary.may_return_an_order:
        yield (
            "The game returns each seat's number once, and these are read as the seats' scores. "
            "If they are the order of finishing, return the winner in a set: {order[0]}."
        )
    if vocabulary.questions and not vocabulary.has_rounds:
        yield (
            "The game does not count its rounds, so a round here is one lap of decisions around "
            "the table. To count them, call game.end_round() or game.note(rounds=…)."
        )
    if unclear := vocabulary.unclear:
        names = listed([f"“{question}”" for question in unclear])
        yield (
            f"The name {names} does not say whether a seat gets the row that it picks, so no "
            f'worth is measured by it. If it does, add acquires=["{unclear[0]}"] to @balance.game.'
        )
