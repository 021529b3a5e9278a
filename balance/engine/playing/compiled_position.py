"""A position of a compiled game. Its rules run in Python, and its bots compiled."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np

from balance.engine.authoring.base import MAX_SEATS
from balance.engine.authoring.bots import Player
from balance.engine.authoring.chance import LUCK_STREAMS, Stream, start
from balance.engine.authoring.contract import CAPPED
from balance.engine.authoring.default_narrator import narrator_for
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.records import Array
from balance.engine.authoring.story import Match, as_sentences, result_lines
from balance.engine.compiler.cache import compile_cached
from balance.engine.playing.pondering import Loop, choosing_loop, desk_layout, playout_loop
from balance.engine.playing.position import Ending, Option, Position

_DRAWING = "balance.games.position_pictures:draw_position"  # it is built on the engine
_FIRST_ADVICE = 1 << 40  # the streams behind `choices` are numbered from here, beyond any run's
_FIRST_POLLED = 1 << 41


class Bots:
    """Runs the compiled loops for all positions of one deal. Each is compiled when first needed."""

    def __init__(self, simulator: Any, match: Match, on_compile: Callable[[], None]) -> None:
        self._simulator, self._rules, self._on_compile = simulator, match.rules.copy(), on_compile
        self.desk = desk_layout(match.game, simulator.mind_layout)()
        self.choosing = choosing_loop(simulator.decide)
        self.playing_out = playout_loop(match.game, simulator.decide)
        self._records: dict[int, tuple[Player, Any]] = {}  # the player is kept, so its id stays
        self._compiled: dict[Loop, Callable[..., None]] = {}

    def run(self, loop: Loop, bot: Player, count: int) -> Array:
        if id(bot) not in self._records:
            self._records[id(bot)] = bot, self._simulator.bot_record(bot, self._rules)
        record, results = self._records[id(bot)][1], np.zeros(count, np.int64)
        arguments = self.desk.raw, self._rules.raw, record.raw, results
        if loop not in self._compiled:
            self._compiled[loop] = compile_cached(*loop, arguments, self._on_compile, lightly=True)
        self._compiled[loop](*arguments)
        return results


@dataclass(frozen=True)
class Memory:
    """What a seat's bot carries from one decision to the next."""

    whim: Stream
    owner: str = ""  # the strategy that has filled the mind. Any other starts with a blank one
    mind: Any = None


class CompiledPosition(Position):
    def __init__(self, match: Match, bots: Bots, seating_number: int) -> None:
        """Make the position as dealt. The bots' whims are those of that seating in a run."""
        self._match, self._bots = match, bots
        self._narrator = narrator_for(match.game, match.setup)
        self._before: Any = None  # the state before the last move
        first_whim, seats = LUCK_STREAMS + seating_number * MAX_SEATS, range(match.rules.players)
        self._memories = [Memory(self._stream(first_whim + seat)) for seat in seats]
        self._stand_at(())

    def _stand_at(self, moves: tuple[int, ...]) -> None:
        state = self._match.state
        self.moves, self.seat, self.round = moves, state.seat, state.rounds
        self.is_over = state.over or len(moves) >= self._match.game.move_cap
        vars(self).pop("_options", None)

    def _stream(self, purpose: int) -> Stream:
        stream = Stream()
        with np.errstate(over="ignore"):  # the streams wrap on purpose
            start(stream, self._match.seed, self._match.deal, purpose)
        return stream

    def options(self) -> Sequence[Option]:
        return self._options

    @cached_property
    def _options(self) -> list[Option]:
        state, narrator = self._match.state, self._narrator
        with np.errstate(over="ignore"):
            return [
                Option(move, tuple(narrator.option(state, move)), narrator.remark(state, move))
                for move in self._match.legal_moves()
            ]

    def after(self, move: int, thinking: Player | None = None) -> Position:
        memory = self._memories[self.seat]
        return self._after(move, self._thought(thinking, memory)[1] if thinking else memory)

    def after_bot(self, bot: Player) -> Position:
        return self._after(*self._thought(bot, self._memories[self.seat]))

    def _after(self, move: int, memory: Memory) -> Position:
        following = copy.copy(self)
        following._match, following._before = self._match.copy(), self._match.state
        following._match.play(move)
        following._stand_at((*self.moves, move))
        following._memories = [*self._memories]
        following._memories[self.seat] = memory
        return following

    def _thought(self, bot: Player, memory: Memory) -> tuple[int, Memory]:
        """Return the bot's move, and what it remembers afterwards."""
        (move,), desk = self._choices(bot, 1, memory), self._bots.desk
        return move, Memory(desk.whim.copy(), bot.strategy.name, desk.minds[0].copy())

    def choices(self, bot: Player, count: int) -> list[int]:
        whim = self._stream(_FIRST_ADVICE + len(self.moves))
        return self._choices(bot, count, replace(self._memories[self.seat], whim=whim))

    def poll(self, bot: Player, count: int, memories: dict[Any, Any]) -> list[int]:
        moves = []
        for number in range(self.seat, count * MAX_SEATS, MAX_SEATS):
            memory = memories.get(number) or Memory(self._stream(_FIRST_POLLED + number))
            move, memories[number] = self._thought(bot, memory)
            moves.append(move)
        return moves

    def _choices(self, bot: Player, count: int, memory: Memory) -> list[int]:
        desk = self._bots.desk
        desk.state, desk.whim = self._match.state, memory.whim
        desk.memory = memory.mind if memory.owner == bot.strategy.name else type(desk.memory)()
        return self._bots.run(self._bots.choosing, bot, count).tolist()

    def playouts(self, bot: Player, move: int, worlds: range) -> Array:
        desk = self._bots.desk
        desk.state, desk.move, desk.first_world = self._match.state, move, worlds.start
        return self._bots.run(self._bots.playing_out, bot, len(worlds)) / WHOLE_WIN

    def news(self, viewer: int) -> list[str]:
        if not self.moves:
            return []
        before, after = self._before, self._match.state
        with np.errstate(over="ignore"):
            told = self._narrator.move_seen_by(viewer, before, self.moves[-1], after)
        return as_sentences(before.seat, told)

    def lines(self, viewer: int) -> list[str]:
        with np.errstate(over="ignore"):
            return self._narrator.position(self._match.state, viewer)

    def picture(self, viewer: int, names: Sequence[str], with_words: bool = True) -> Any:
        if self.is_over:
            return resolve_name(_DRAWING)(self._scored(), names, None, with_words)
        return resolve_name(_DRAWING)(self._match, names, viewer, with_words)

    def ending(self, names: Sequence[str]) -> Ending:
        match = self._scored()
        state, lines = match.state, result_lines(match, self._narrator, names)
        end = "capped" if state.end == CAPPED else match.game.endings[state.end]
        scores = state.score[: len(names)].tolist()
        return Ending(lines, end, state.rounds, state.turns, scores, match.wins())

    def _scored(self) -> Match:
        match = self._match.copy()
        match.score()
        return match
