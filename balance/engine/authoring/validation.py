"""Mistakes in a game's definition that can be named before anything is compiled."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from balance.engine.authoring.bots import SEARCH
from balance.engine.authoring.components import Components
from balance.engine.authoring.measures import TEAM, GameRow, Holding, Measure, SeatRow, Tally
from balance.engine.authoring.memory import memories
from balance.engine.authoring.move_parts import Parts, has_own_component_of
from balance.engine.authoring.moves import MAX_KINDS
from balance.engine.authoring.outcomes import Cooperative, Outcome, Payoff, Teams
from balance.engine.authoring.roles import MAX_ROLES, has_role_fields
from balance.engine.authoring.visibility import MAX_SEATS, declarations, seat_axis_advice
from balance.engine.kernel import is_kernel
from balance.errors import unknown

_KERNELS = {
    "setup": "state, rules, luck",
    "legal_moves": "state, rules, moves",
    "apply": "state, rules, move, luck",
    "random_move": "state, rules, whim",
    "component_of": "state, rules, move, index",
    "standing": "state, rules, seat",
    "score": "state, rules",
    "redeal": "state, rules, seat, stream",
    "audit": "state, rules",
    "measure": "state, rules, game, seats, tallies",
}
_POLICY = "state, rules, bot, mind, whim, moves"
_RESERVED = ("variant", "players", "game", "deal", "seat", "bot", "tie", "top_score", "unfinished")


def mistakes(game: Any) -> Iterator[str]:
    if not 1 <= game.players[0] <= game.players[1] <= MAX_SEATS:
        yield f"players must be (fewest, most), from 1 to {MAX_SEATS}"
    if not 1 <= len(game.move_kinds) <= MAX_KINDS or isinstance(game.move_kinds, str):
        yield f"move_kinds must list 1 to {MAX_KINDS} names"
    if isinstance(game.endings, str) or "capped" in game.endings:
        yield "endings must list names, and 'capped' is not one of them"
    for name, arguments in _KERNELS.items():
        yield from _kernel_mistakes(name, getattr(game, name), arguments)
    names = ["random", SEARCH]
    for bot in game.bots:
        if bot.name in names:
            yield f"there is a bot called {bot.name} already"
        names.append(bot.name)
        yield from _kernel_mistakes(f"the policy of {bot.name}", bot.policy, _POLICY)
    yield from _outcome_mistakes(game)
    yield from _role_mistakes(game)
    yield from _state_mistakes(game)
    yield from _component_mistakes(game)
    yield from _part_mistakes(game)
    yield from _gift_mistakes(game)
    yield from _measure_mistakes(game)


def _kernel_mistakes(name: str, function: Any, arguments: str) -> Iterator[str]:
    if function is not None and not is_kernel(function):
        yield f"{name} is no kernel; put @kernel above it"
    elif function is not None:
        try:
            inspect.signature(function).bind(*arguments.split(", "))
        except TypeError:
            yield f"{name} must take ({arguments})"


def _outcome_mistakes(game: Any) -> Iterator[str]:
    outcome = game.outcome
    own = {**game.game_row.fields, **game.seat_row.fields, **game.tallies.fields}
    if not isinstance(outcome, Outcome):
        yield "outcome must be Ranked(), Cooperative(…), Teams(…) or Payoff(…)"
    if isinstance(outcome, Cooperative):
        if isinstance(outcome.won_by, str) or not outcome.won_by:
            yield "won_by must list the endings that are wins"
        for ending in (ending for ending in outcome.won_by if ending not in game.endings):
            yield f"won_by names '{ending}', which is not among the endings"
        if "success" in own:
            yield "the name success is taken, so no measure can have it"
    if isinstance(outcome, Teams):
        names = outcome.names
        if isinstance(names, str) or not 2 <= len(set(names)) == len(names) <= MAX_SEATS:
            yield f"Teams needs 2 to {MAX_SEATS} different names"
        if "team" in own and getattr(own["team"].about, "description", "") != TEAM:
            yield "the name team is taken, so no measure can have it"
        yield from _kernel_mistakes("team_of", outcome.team_of, "state, rules, seat")
    if isinstance(outcome, Payoff) and not outcome.least < outcome.most:
        yield "Payoff needs the least score that a seat can get, and then the most"


def _role_mistakes(game: Any) -> Iterator[str]:
    roles, fewest = game.roles, max(2, game.players[1])
    if not roles or has_role_fields(game):
        return
    if isinstance(roles, str) or not fewest <= len(set(roles)) == len(roles) <= MAX_ROLES:
        yield f"roles must list {fewest} to {MAX_ROLES} different names, enough for a full table"
    own = {*game.parameters.model_fields, *game.seat_row.fields, *game.tallies.fields}
    for name in sorted(own & {"roles", "role", "matchup_win"}):
        yield f"the name {name} is taken in a game with roles"


def _state_mistakes(game: Any) -> Iterator[str]:
    for name, about in declarations(game.state).items():
        shape = game.state.fields[name].shape
        if about.per_seat and (not shape or shape[0] < game.players[1]):
            yield (
                f"the state's {name} is per seat, so it needs room for {game.players[1]} seats "
                f"on its first axis. {seat_axis_advice(shape)}"
            )
        if about.remembers and name not in memories(game.state):
            yield f"the state's {name} must be seen_in one of the state's own piles"
        if about.components and not _is_components(about.components):
            yield f"the state's {name} must hold a subclass of Components"
        if about.is_hidden and not (about.is_pile or about.bookkeeping or game.has_own_redeal):
            yield f"the state's {name} is hidden and is no pile, so the game needs a redeal for it"


def _is_components(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Components)


def _component_mistakes(game: Any) -> Iterator[str]:
    for kind, components in (*game.takes.items(), *game.details.items()):
        if kind not in game.move_kinds:
            yield f"takes or details: {unknown('kind of move', kind, game.move_kinds)}"
        if not _is_components(components):
            yield f"takes or details: {kind} must name a subclass of Components"
    if isinstance(game.acquires, str) or isinstance(game.uses, str):
        yield 'acquires and uses must list kinds of move, as in uses=("play",)'
    for kind in (*game.acquires, *game.uses):
        if kind not in game.takes:
            yield f"acquires or uses: {unknown('kind of move in takes', kind, game.takes)}"
        if kind in game.acquires and kind in game.uses:
            yield f"{kind} cannot be in both acquires and uses"
    for name, info in game.parameters.described().items():
        if info.about.table and name != (wanted := info.about.table.components.table):
            yield f"the parameter {name} must be called {wanted}, like its components"


def _part_mistakes(game: Any) -> Iterator[str]:
    if not isinstance(game.parts, Mapping):
        yield 'parts must name the kinds of move, as in parts={"play": Parts(card=Cards)}'
    tables = {**game.details, **game.takes}
    for kind, parts in game.parts.items():
        if kind not in game.move_kinds:
            yield f"parts: {unknown('kind of move', kind, game.move_kinds)}"
        if not isinstance(parts, Parts):
            yield f"parts: {kind} needs Parts(…)"
        is_lacking = kind in tables and not any(part.values is tables[kind] for part in parts)
        if is_lacking and not has_own_component_of(game):
            name = tables[kind].__name__
            yield f"{kind} is in takes or details, so it needs a part from {name}, or component_of"


def _gift_mistakes(game: Any) -> Iterator[str]:
    described = game.parameters.described()
    for gift in game.gifts:
        if gift.parameter not in described or not described[gift.parameter].about.per_seat:
            yield f"a gift must name a parameter with per_seat=True, and {gift.parameter} is none"
        if len(gift.amounts) < 2 or list(gift.amounts) != sorted(set(gift.amounts)):
            yield f"the gift {gift.parameter} needs two or more amounts, rising"


def _measure_mistakes(game: Any) -> Iterator[str]:
    seen = {*_RESERVED, *GameRow.fields, *SeatRow.fields}
    for rows, kind in ((game.game_row, Measure), (game.seat_row, Measure), (game.tallies, Tally)):
        inherited = GameRow.fields if rows is game.game_row else SeatRow.fields
        for name, spec in rows.fields.items():
            if inherited.get(name) is spec:
                continue
            if name in seen:
                yield f"the name {name} is taken, so no measure can have it"
            is_holding = rows is game.seat_row and isinstance(spec.about, Holding)
            if not (isinstance(spec.about, kind) or is_holding):
                yield f"{rows.__name__}.{name} must be declared with {kind.__name__.lower()}(…)"
            seen.add(name)
