"""Bots in their seats: their bans, their noise, and a forced move."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from balance.plain.authoring import GameFunction
from balance.plain.playing.in_play import Decider, GameInPlay
from balance.plain.playing.orders import BotOrder, Forcing
from balance.plain.playing.questions import Questions
from balance.plain.playing.rows import rows_in

# policy(game, seat, question, options, sees) -> its choice, which is checked afterwards
Policy = Decider

_NOISE_STEPS = 2**32
_MOST_OPTIONS_SHOWN = 8


def seen(sees: Any) -> Any:
    """Return what `choose` was told that the seat sees."""
    return {} if sees is None else sees() if callable(sees) else sees


def policy_of(function: Callable[..., Any], weights: Mapping[str, Any]) -> Policy:
    """Make the policy of one of the author's bots. It gets its own copy of the options."""

    def ask(game: GameInPlay, seat: int, question: str, options: Sequence[Any], sees: Any) -> Any:
        return function(question, list(options), seen(sees), game._rng_for_bots(), **weights)

    return ask


def advice_of(game: GameFunction) -> Policy | None:
    """Return a policy that gives the index of the default bot's choice, if that is an option."""
    if not game.bots:
        return None
    ask = policy_of(game.bots[next(iter(game.declaration.bots))], {})

    def advise(
        game: GameInPlay, seat: int, question: str, options: Sequence[Any], sees: Any
    ) -> Any:
        choice = ask(game, seat, question, options, sees)
        return options.index(choice) if choice in options else None

    return advise


class Seated:
    """A bot that keeps to its bans, as long as they leave it an option."""

    def __init__(self, bot: BotOrder, policy: Policy | None, questions: Questions) -> None:
        self._bot, self._policy, self._questions = bot, policy, questions
        self._has_bans = bool(bot.banned_kinds or bot.banned_rows)
        self._noise = round(bot.noise * _NOISE_STEPS)

    def __call__(
        self, game: GameInPlay, seat: int, question: str, options: Sequence[Any], sees: Any
    ) -> Any:
        allowed = self._allowed(question, options) if self._has_bans else options
        return self.choose(game, seat, question, allowed, options, sees)

    def choose(
        self,
        game: GameInPlay,
        seat: int,
        question: str,
        allowed: Sequence[Any],
        options: Sequence[Any],
        sees: Any,
    ) -> Any:
        """Pick an allowed option. A bot that names another legal one gets one at random."""
        is_careless = self._noise and game._below(_NOISE_STEPS) < self._noise
        if self._policy and len(allowed) > 1 and not is_careless:
            choice = self._policy(game, seat, question, allowed, sees)
            try:
                return allowed[allowed.index(choice)]
            except ValueError:
                if choice not in options:
                    raise ValueError(self._no_option(question, options, choice)) from None
        return allowed[game._below(len(allowed))]

    def _allowed(self, question: str, options: Sequence[Any]) -> Sequence[Any]:
        kinds, bot = self._questions[question], self._bot
        allowed = options
        if bot.banned_kinds:
            allowed = [option for option in allowed if kinds.of(option) not in bot.banned_kinds]
        if bot.banned_rows:
            allowed = [
                option
                for option in allowed
                if bot.banned_rows.isdisjoint([(row._table, row) for row in rows_in(option)])
            ]
        return allowed or options

    def _no_option(self, question: str, options: Sequence[Any], choice: Any) -> str:
        shown = ", ".join(map(repr, options[:_MOST_OPTIONS_SHOWN]))
        shown += ", …" if options[_MOST_OPTIONS_SHOWN:] else ""
        return (
            f'the bot {self._bot.function} answered "{question}" with {choice!r}, which is not '
            f"among the options: {shown}"
        )


def decider_for(bot: BotOrder, policy: Policy | None, questions: Questions) -> Seated | None:
    is_plainly_random = not (policy or bot.banned_kinds or bot.banned_rows)
    return None if is_plainly_random else Seated(bot, policy, questions)


class Forced:
    """A seat that has to take a row once in one game, as soon as it can from some round on."""

    def __init__(
        self, usual: Seated | None, forcing: Forcing, first_round: int, questions: Questions
    ) -> None:
        self._usual = usual or Seated(BotOrder(), None, questions)
        self._forcing, self._first_round, self._questions = forcing, first_round, questions
        self._is_done = False

    def __call__(
        self, game: GameInPlay, seat: int, question: str, options: Sequence[Any], sees: Any
    ) -> Any:
        kinds = self._questions[question]
        if not self._is_done and kinds.has_rows:
            wanted = [
                option
                for option in options
                if self._takes_it(option) and kinds.of(option) in self._forcing.kinds
            ]
            game._was_offered |= bool(wanted)
            if wanted and self._round(game, seat) >= self._first_round:
                self._is_done = True
                return self._usual.choose(game, seat, question, wanted, options, sees)
        return self._usual(game, seat, question, options, sees)

    def _takes_it(self, option: Any) -> bool:
        table, name = self._forcing.table, self._forcing.row
        return any(row == name and row._table == table for row in rows_in(option))

    def _round(self, game: GameInPlay, seat: int) -> int:
        """Return the round that the decision in hand belongs to."""
        if game._standings:
            return len(game._standings) + 1
        return game._rounds + (seat < game._seat or game.players == 1)
