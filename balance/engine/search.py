"""The `search` bot, written once for every game.

It starts from the move of the game's default bot. Then it races other moves against that one:
it redeals what its seat cannot see, plays each move out in that same world with the default bot in
every seat, and repeats with fresh worlds. A challenger drops out as soon as it looks worse, and
replaces the default move only if it is clearly better, since playouts are noisy.

A playout gives a share of the win, and a value that adds the margin of points. The value tells
close moves apart sooner, but wins come first: no margin makes up for fewer wins.
"""

from collections.abc import Callable
from typing import Any

from balance.engine.authoring.base import BaseState
from balance.engine.authoring.bots import SEARCH, Bot, Mind, Policy, Strategy, copy_bans, weight
from balance.engine.authoring.chance import Stream, below, shuffle
from balance.engine.authoring.contract import Game
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.moves import MAX_KINDS, NO_MOVE, kind_of
from balance.engine.authoring.outcomes import Ranked, Teams
from balance.engine.authoring.ranking import is_winner
from balance.engine.authoring.records import Array, Record, Rows, field, ints, layout
from balance.engine.authoring.referee import pool_kernel, team_kernel
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import allowed_moves_kernel
from balance.engine.playing.deciding import random_policy
from balance.engine.playing.worlds import finish_kernel, imagine_kernel, world_layout

MAX_CANDIDATES = 32

_FIRST_LOOK = 4  # worlds before any challenger can drop out
_WORTH_OF_WINNING = 0.5  # beside a margin that counts from −1 to 1
_MEMORY = 0.01  # how fast the typical margin follows the playouts


class SearchWeights(Bot):
    budget: int = weight(400, "Most playouts for one decision", low=1, high=100_000, tuned=False)
    candidates: int = weight(12, "Most moves that it tries", low=2, high=MAX_CANDIDATES)
    drop_at: float = weight(0.5, "Standard errors behind at which a move drops out", low=0, high=5)
    switch_at: float = weight(1.5, "Standard errors ahead that a move needs", low=0, high=5)


class Gains(Record):
    """Sums of a challenger's gains over the default move, world by world."""

    total: float
    squares: float


class Challenger(Record):
    """A move, and how it has done against the default move."""

    move: int
    wins: Gains = field(Gains)
    value: Gains = field(Gains)
    has_lost: int  # whether it has missed the whole win in any world


class Race(Record):
    challengers: Rows[Challenger] = field(Challenger, MAX_CANDIDATES)
    running: int
    listed: Array = ints(MAX_KINDS)  # challengers of each kind of move
    typical_margin: float


@fast_kernel
def _is_due(race: Race, move: int, usual: int, allowed: int) -> bool:
    return move != NO_MOVE and move != usual and race.listed[kind_of(move)] < allowed


@fast_kernel
def _enter_challengers(
    race: Race, moves: Array, count: int, usual: int, most: int, whim: Stream
) -> None:
    """Choose challengers at random, but one of each kind of move before two of any."""
    shuffle(moves, count, whim)
    race.running = 0
    race.listed[:] = 0
    for allowed in range(1, most + 1):
        for index in range(count):
            move = moves[index]
            if _is_due(race, move, usual, allowed) and race.running < most:
                challenger = race.challengers[race.running]
                wipe(challenger)
                challenger.move = move
                race.listed[kind_of(move)] += 1
                race.running += 1
                moves[index] = NO_MOVE
        if race.running == min(most, count - 1):
            return


@fast_kernel
def _add(gains: Gains, gain: float) -> None:
    gains.total += gain
    gains.squares += gain * gain


@fast_kernel
def _lead(gains: Gains) -> float:
    """Return the mean gain in standard errors.

    The spread is about zero, so few worlds prove little.
    """
    return gains.total / gains.squares**0.5 if gains.squares else 0.0


@fast_kernel
def _drop_laggards(race: Race, worlds: int, drop_at: float) -> None:
    """Drop the moves that look worse, and those that have made no difference in many worlds.

    A move that is behind in its margin alone stays if it wins more often, or may be a sure win.
    """
    kept = 0
    for index in range(race.running):
        challenger = race.challengers[index]
        may_win_more = challenger.wins.total > 0 or not challenger.has_lost
        is_hopeful = may_win_more or _lead(challenger.value) > -drop_at
        if is_hopeful and (challenger.value.squares or worlds < 3 * _FIRST_LOOK):
            race.challengers[kept] = challenger
            kept += 1
    race.running = kept


@fast_kernel
def _best_move(race: Race, usual: int, switch_at: float) -> int:
    """Return the move with most wins, then most value, of the default and those clearly ahead."""
    choice, best = usual, (0.0, 0.0)
    for index in range(race.running):
        challenger = race.challengers[index]
        gains = challenger.wins.total, challenger.value.total
        if max(_lead(challenger.wins), _lead(challenger.value)) >= switch_at and gains > best:
            choice, best = challenger.move, gains
    return choice


@fast_kernel
def _playout_value(race: Race, state: BaseState, players: int, seat: int) -> float:
    """Value a scored game by its win and its margin."""
    best_other = -(1 << 30)
    for other in range(players):
        if other != seat and not state.out[other]:
            best_other = max(best_other, state.score[other])
    won = is_winner(state, players, seat)
    if state.out[seat] or best_other == -(1 << 30):
        return _WORTH_OF_WINNING + 0.75 if won else -0.75
    margin = state.score[seat] - best_other
    race.typical_margin += (abs(margin) - race.typical_margin) * (
        _MEMORY if race.typical_margin else 1
    )
    return _WORTH_OF_WINNING * won + margin / (abs(margin) + race.typical_margin + 1e-9)


def _valuer(game: Game) -> Callable[[Any, Any, int, float], float]:
    """Make a kernel that says what the scored game in `mind.world` is worth to a seat."""
    outcome = game.outcome

    def win_alone(mind: Any, rules: Any, seat: int, win: float) -> float:
        return win

    def own_value(mind: Any, rules: Any, seat: int, win: float) -> float:
        return _playout_value(mind.race, mind.world.state, rules.players, seat)

    if not isinstance(outcome, Teams):
        return fast_kernel(own_value if isinstance(outcome, Ranked) else win_alone)
    pool, team_of, count = pool_kernel(outcome), team_kernel(outcome), len(outcome.names)

    def team_value(mind: Any, rules: Any, seat: int, win: float) -> float:
        playout, sides = mind.world.state, mind.world.sides
        pool(playout, rules, sides)
        return _playout_value(mind.race, sides, count, team_of(playout, rules, seat))

    return fast_kernel(team_value)


def search_strategy(game: Game) -> Strategy:
    """Make the search bot. It takes the default bot's weights too, unless it has the same name."""
    default = game.own_strategies[game.default_bot]
    taken = {*SearchWeights.fields, "adviser"}
    passed_on = [name for name in default.declared if name not in taken]
    weights = layout(
        "SearchBot",
        SearchWeights,
        adviser=field(default.weights),
        **{name: default.weights.fields[name] for name in passed_on},
    )
    mind = layout(
        "SearchMind",
        Mind,
        race=field(Race),
        own_mind=field(default.mind),
        world=field(world_layout(game)),
        playout_minds=field(default.mind, game.players[1]),
    )

    def prepare(rules: Any, bot: Any) -> None:
        for name, value in default.weighted({}).items():
            setattr(bot.adviser, name, getattr(bot, name) if name in passed_on else value)
        copy_bans(bot, bot.adviser)
        if default.prepare:
            default.prepare(rules, bot.adviser)

    description = f"Tries moves by playing them out with {default.name}; slow, and stronger"
    if not game.says_what_is_hidden:
        description += ". It takes all as public, since the game does not say what is hidden"
    values = {name: v for name, v in default.values.items() if name in (*passed_on, "noise")}
    policy = _search_policy(game, default.policy)
    return Strategy(SEARCH, description, policy, weights, mind, values, prepare)


def _playout(game: Game, scripted: Policy) -> Callable[..., tuple[float, float]]:
    apply, move_cap = game.apply, game.move_cap
    imagine, finish, value_of = imagine_kernel(game), finish_kernel(game), _valuer(game)

    def play_out(
        state: Any, rules: Any, bot: Any, mind: Any, moves: Array, move: int, number: int
    ) -> tuple[float, float]:
        """Play the move out in one world. Return the seat's share of the win, and the value."""
        world, playout, seat = mind.world, mind.world.state, state.seat
        imagine(world, state, rules, number)
        for other in range(rules.players):
            wipe(mind.playout_minds[other])
        mind.playout_minds[seat] = mind.own_mind
        for _ in range(move_cap):
            apply(playout, rules, move, world.luck)
            if playout.over:
                break
            memory = mind.playout_minds[playout.seat]
            move = scripted(playout, rules, bot.adviser, memory, world.whim, moves)
        win = finish(world, rules, seat) / WHOLE_WIN
        return win, value_of(mind, rules, seat, win)

    return fast_kernel(play_out)


def _search_policy(game: Game, default: Policy | None) -> Policy:
    allowed_moves, scripted = allowed_moves_kernel(game), default or random_policy(game)
    play_out = _playout(game, scripted)

    def search(state: Any, rules: Any, bot: Any, mind: Any, whim: Stream, moves: Array) -> int:
        race = mind.race
        usual = int(scripted(state, rules, bot.adviser, mind.own_mind, whim, moves))
        count = allowed_moves(state, rules, bot, moves)
        most = min(bot.candidates, bot.budget // _FIRST_LOOK) - 1
        _enter_challengers(race, moves, count, usual, most, whim)
        worlds, left = 0, int(bot.budget)
        while 0 < race.running < left:
            world = below(whim, 1 << 31)
            left -= race.running + 1
            worlds += 1
            usual_win, usual_value = play_out(state, rules, bot, mind, moves, usual, world)
            for index in range(race.running):
                challenger = race.challengers[index]
                win, value = play_out(state, rules, bot, mind, moves, challenger.move, world)
                _add(challenger.wins, win - usual_win)
                _add(challenger.value, value - usual_value)
                challenger.has_lost |= win < 1
            if worlds >= _FIRST_LOOK:
                _drop_laggards(race, worlds, bot.drop_at)
        return _best_move(race, usual, bot.switch_at)

    return fast_kernel(search)
