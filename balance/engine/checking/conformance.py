"""The conformance check: what must hold for any game, at any player count and parameters.

Games end, components are conserved, bots make legal moves and keep their bans, a won game's wins
sum to one, nothing hidden leaks, rules and bots are never written to, and compiled code equals
interpreted code. Array indexes are checked too if Python was started with NUMBA_BOUNDSCHECK=1:
none may be out of range, or NOTHING.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice, product
from typing import Any

import numpy as np

from balance.engine.authoring.bots import LEARNED, SEARCH
from balance.engine.authoring.chance import Stream, start
from balance.engine.authoring.components import names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.description import Setup
from balance.engine.authoring.measures import WHOLE_WIN, Measure
from balance.engine.authoring.observation import observation
from balance.engine.authoring.outcomes import Ranked
from balance.engine.authoring.records import Array
from balance.engine.authoring.story import Match, tell
from balance.engine.authoring.taking import taken_tables
from balance.engine.checking.checker import CheckingSimulator, fault_text
from balance.engine.checking.copies import surplus_dealt
from balance.engine.checking.nothing import NothingAsIndex, following_nothing
from balance.engine.compiler.wrapping import take_marks
from balance.engine.playing.base import Seating
from balance.engine.playing.roster import NEST
from balance.engine.playing.simulator import Batch, Simulator
from balance.errors import InputError
from balance.words import few_of

_SEED = 2026
_NOISE = 0.2
_SEARCH_BUDGET = 24
_POSITIONS_REDEALT = 12
_NEGATIVE_INDEX = "a @fast_kernel computed or was given a negative one; only a @kernel takes those"
_BANNED_ROW_STEP, _MOST_ROWS_BANNED = 5, 8


class ConformanceError(Exception):
    """A game or a bot breaks the contract. The message names the deal and the move."""


@dataclass(frozen=True)
class Checked:
    """How much a passed check covered."""

    games: int
    decisions: int


def check_game(
    game: Game,
    deals: int = 20,
    search: bool = True,
    simulator: type[CheckingSimulator] = CheckingSimulator,
    model: Any = None,
) -> Checked:
    """Run the whole check, with `deals` deals for each set-up and seating.

    With a model it also covers the learned bot.
    """
    checker = simulator(game, search, True) if model else simulator(game, search)
    games = decisions = 0
    for settings, setup in _setups(game):
        seatings = list(_seatings(game, setup))
        seatings += _learned_seatings(game, setup, model) if model else []
        batch = play_checked(checker, setup, seatings, range(deals), settings)
        games, decisions = games + len(batch.games), decisions + batch.job.decisions
    players = game.players[0]
    setup = game.prepare(game.parameters.resolve({}), players)
    names = list(game.own_strategies)
    for first in range(0, len(names), players):
        seating = [game.player(name) for name in islice(cycle(names), first, first + players)]
        _check_interpreted(checker, setup, seating)
    if model:
        _check_interpreted(checker, setup, _learned_seatings(game, setup, model)[0])
    if search:
        seating = [game.player(SEARCH, weights={"budget": _SEARCH_BUDGET})]
        seating += [game.player(game.default_bot)] * (players - 1)
        batch = play_checked(checker, setup, [seating, seating[::-1]], range(-(-deals // 4)))
        games, decisions = games + len(batch.games), decisions + batch.job.decisions
    return Checked(games, decisions)


def play_checked(
    checker: CheckingSimulator,
    setup: Setup,
    seatings: Sequence[Seating],
    deals: range,
    settings: Mapping[str, Any] | None = None,
    seed: int = _SEED,
) -> Batch:
    """Play with every decision checked, and raise ConformanceError at the first fault."""
    game, batch = checker.game, checker.batch(setup.rules, seatings, seed, deals)
    job, bots_before = batch.job, batch.bots.raw.tobytes()
    take_marks()
    try:
        checker.play(batch)
        cause = fault_text(game, batch.work, setup.rules)
    except IndexError:
        cause = f"an index is out of range ({_error_in_python(checker, batch) or _NEGATIVE_INDEX})"
    except InputError:
        raise
    except (ArithmeticError, AssertionError, ValueError) as error:
        cause = f"a kernel fails ({_error_in_python(checker, batch) or checker.explain(error)})"
    _refuse_writes("rules", setup.rules.raw.tobytes(), batch.rules.raw)
    _refuse_writes("bot", bots_before, batch.bots.raw)
    changed = f", rules {dict(settings)}" if settings else ""
    if take_marks() - checker.harmless_marks:
        played = deals[: job.done + 1]
        _refuse_index_of_nothing(checker, setup, seatings, played, seed, changed)
    if cause:
        raise _stopped(game, seatings[job.seating], changed, batch, cause)
    if surplus := surplus_dealt(game, batch.work, setup.rules):
        raise ConformanceError(
            f"{game.name} with {setup.rules.players} players{changed}: {surplus}"
        )
    for cause, wrong_games in _wrong_rows(game, batch):
        if np.any(wrong_games):
            deal, seating = divmod(int(np.argmax(wrong_games)), len(seatings))
            bots = ", ".join(player.name for player in seatings[seating])
            raise ConformanceError(
                f"{game.name} with {bots}{changed}: in deal {deals.start + deal} of seed {seed}, "
                f"{cause}"
            )
    return batch


def _stopped(game: Game, bots: Seating, changed: str, batch: Batch, cause: str) -> ConformanceError:
    job, names = batch.job, ", ".join(player.name for player in bots)
    return ConformanceError(
        f"{game.name} with {names}{changed}: in deal {job.first_deal + job.done} of seed "
        f"{job.seed}, at move {job.move_number + 1} (seat {batch.work.state.seat + 1}), {cause}"
    )


def _refuse_index_of_nothing(
    checker: CheckingSimulator,
    setup: Setup,
    seatings: Sequence[Seating],
    deals: range,
    seed: int,
    changed: str,
) -> None:
    """For each place in the code that used an index of -1, play one such game again in Python.

    That shows whether the index was NOTHING. `random` sits in for bots that are too slow there.
    """
    game, stand_in = checker.game, checker.game.player("random")
    for deal, (number, seating) in product(deals, enumerate(seatings)):
        bots = [bot if bot.strategy.name in game.own_strategies else stand_in for bot in seating]
        one_game = partial(
            checker.batch, setup.rules, [bots], seed, range(deal, deal + 1), first_seating=number
        )
        with suppress(IndexError):
            checker.play(one_game())
        if marks := take_marks() - checker.harmless_marks:
            batch = one_game()
            try:
                with following_nothing():
                    checker.play(batch, interpreted=True)
            except NothingAsIndex as error:
                cause = f"an index is NOTHING ({checker.explain(error)})"
                raise _stopped(game, bots, changed, batch, cause) from None
            except IndexError:
                return  # the caller has met this one in compiled code, and reports it
            checker.harmless_marks |= marks


def _error_in_python(checker: CheckingSimulator, batch: Batch) -> str:
    """Play the failed game again in Python, since compiled code cannot say which line failed."""
    try:
        checker.play(checker.last_game_again(batch), interpreted=True)
    except Exception as error:
        return checker.explain(error)
    return ""


def _refuse_writes(argument: str, before: bytes, records: Array) -> None:
    """Refuse a write to the rules or to a bot, which would reach into the games that follow."""
    if records.tobytes() != before:
        name = _changed_field(np.frombuffer(before, records.dtype), records)
        raise ConformanceError(
            f"a kernel writes to {argument}.{name}, so a game would depend on those before it. "
            "Keep what changes in the state, or in a bot's mind"
        )


def _changed_field(before: Array, after: Array) -> str:
    for name in after.dtype.names or ():
        if not np.array_equal(before[name], after[name]):
            inner = _changed_field(before[name], after[name])
            if inner and name.startswith(NEST):  # the author has never heard of this field
                return inner
            return f"{name}.{inner}" if inner else name
    return ""


def _wrong_rows(game: Game, batch: Batch) -> Iterator[tuple[str, Any]]:
    if isinstance(game.outcome, Ranked):
        wins, whole = batch.seats["win"].sum(axis=1), WHOLE_WIN * batch.games["finished"]
        yield "the wins do not sum to one", (wins != 0) & (wins != whole)
    seats = batch.seats
    fields = game.seat_row.fields.items()
    sources = [
        name for name, spec in fields if isinstance(spec.about, Measure) and spec.about.source
    ]
    if sources:
        total = sum(seats[name].astype(np.int64) for name in sources)
        yield "the sources of points do not add up to the score", np.any(total != seats["score"], 1)


def _setups(game: Game) -> Iterator[tuple[Mapping[str, Any], Setup]]:
    for settings in ({}, *game.extremes):
        parameters, playable = game.parameters.resolve(settings), False
        for players in game.player_counts:
            try:
                setup = game.prepare(parameters, players)
            except InputError:
                if not settings:
                    raise
                continue  # an extreme may be impossible at some player counts
            playable = True
            yield settings, setup
        if not playable:
            raise ConformanceError(f"{game.name}: the rules {settings} are refused at every count")


def _seatings(game: Game, setup: Setup) -> Iterator[Seating]:
    """Yield seatings of each bot in self-play, in mixed company, with noise, and with each ban."""
    names, players = list(game.own_strategies), setup.rules.players
    for first, name in enumerate(names):
        yield [game.player(name)] * players
        mixed = islice(cycle(names), first, first + players)
        yield [game.player(other, weights={"noise": _NOISE}) for other in mixed]
    bans = [[kind] for kind in game.move_kinds]
    for table, components in taken_tables(game).items():
        rows = names_of(components, setup.rules)[1::_BANNED_ROW_STEP][:_MOST_ROWS_BANNED]
        bans += [[f"{table}.{row}" for row in rows]] * len(names) if rows else []
    for first, ban in enumerate(bans):
        # One seat stays free, since a ban on all might keep any game from ending.
        mixed = islice(cycle(names), first, first + players - 1)
        banned = [game.player(name, f"{name} without {few_of(ban)}", ban) for name in mixed]
        yield [*banned, game.player(game.default_bot)]


def _learned_seatings(game: Game, setup: Setup, model: Any) -> list[Seating]:
    """Yield the learned bot's self-play: plain, with noise, and with a ban on each kind of move."""
    bots = [game.player(LEARNED), game.player(LEARNED, "noisy learned", weights={"noise": _NOISE})]
    bots += [game.player(LEARNED, f"learned without {kind}", [kind]) for kind in game.move_kinds]
    plain, *others = (replace(bot, model=model) for bot in bots)
    rest = [plain] * (setup.rules.players - 1)
    return [[bot, *rest] for bot in (plain, *others)]


def _check_interpreted(checker: CheckingSimulator, setup: Setup, seating: Seating) -> None:
    game, bots = checker.game, [player.name for player in seating]
    where = f"{game.name} with {', '.join(bots)}: in deal 0 of seed {_SEED}"
    plain = Simulator(game, learned=any(player.model for player in seating))
    play_checked(checker, setup, [seating], range(1))  # alone, so no write is undone by the next
    compiled = checker.play(checker.batch(setup.rules, [seating], _SEED, range(1), traced=True))
    slow = plain.batch(setup.rules, [seating], _SEED, range(1), traced=True)
    plain.play(slow, interpreted=True)
    for number, (move, slow_move) in enumerate(zip(compiled.moves, slow.moves, strict=False)):
        if move != slow_move:
            raise ConformanceError(
                f"{where}, at move {number + 1}, compiled and interpreted code choose differently"
            )
    for table in ("games", "seats", "tallies"):
        if not np.array_equal(getattr(compiled, table), getattr(slow, table)):
            raise ConformanceError(
                f"{where}, compiled and interpreted code record different {table}"
            )
    story = tell(Match(game, setup, _SEED), compiled.moves, bots)
    if story.match.state != compiled.work.state:
        raise ConformanceError(f"{where}, the same moves played again end in another position")
    _check_redeal_forgets(Match(game, setup, _SEED), compiled.moves, where)


def _check_redeal_forgets(match: Match, moves: Sequence[int], where: str) -> None:
    """Check that what a redeal gives does not depend on the hidden things that it replaces."""

    def redealt(state: Any, purpose: int) -> Any:
        twin, stream = state.copy(), Stream()
        with np.errstate(over="ignore"):
            start(stream, _SEED, 0, purpose)
            match.game.hide(twin, match.rules, state.seat, stream)
        return twin

    stride = max(1, len(moves) // _POSITIONS_REDEALT)
    for number, move in enumerate(moves):
        if number % stride == 0:
            other = redealt(match.state, 1)
            if redealt(other, 2) != redealt(match.state, 2):
                cause = "keeps traces of what was hidden"
            else:
                cause = _change_in_sight(match, other)
            if cause:
                raise ConformanceError(f"{where}, at move {number + 1}, a redeal {cause}")
        match.play(move)


def _change_in_sight(match: Match, redealt: Any) -> str:
    """Describe a redeal's change to what the seat sees, or return "".

    A state that declares any secret must declare them all.
    """
    if match.game.declares_secrets:
        seat = match.state.seat
        after = observation(redealt, match.rules.players, seat)
        for name, before in match.seen_by(seat).items():
            if not np.array_equal(before, after[name]):
                return f"changes {name}, which the state declares that the seat sees"
    return ""
