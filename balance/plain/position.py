"""A position of a plain game: the deal and the decisions so far, which a worker plays again."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import Setup
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.playing.position import Ending, Option, Position
from balance.plain.batch import PlainBatch
from balance.plain.playing import pausing
from balance.plain.playing.narrating import Event
from balance.plain.playing.orders import BotOrder
from balance.plain.playing.pausing import Path, Reached, Step
from balance.plain.story import result_in_words

if TYPE_CHECKING:
    from balance.plain.simulator import PlainSimulator

_MOVE_BYTES = 6  # so that JavaScript's numbers hold a move exactly


class Deal:
    """Plays one deal along any path."""

    def __init__(
        self, simulator: "PlainSimulator", setup: Setup, seed: int, deal: int, seating_number: int
    ) -> None:
        self._simulator, self._rules, self.game = simulator, setup.rules, simulator.game
        seating = [self.game.player(self.game.default_bot)] * setup.rules.players
        self.batch: PlainBatch = simulator.batch(
            setup.rules, [seating], seed, range(deal, deal + 1), first_seating=seating_number
        )
        self._order = simulator.order_of(self.batch)
        self._bots: dict[str, BotOrder] = {}

    def key_of(self, bot: Player) -> str:
        key = self._simulator.bot_digest(bot, self._rules)
        if key not in self._bots:
            self._bots[key] = self._simulator.bot_order(bot, self._rules)
        return key

    def walk(self, steps: Sequence[Step], asked: str | None = None, tries: int = 0) -> Reached:
        keys = {asked, *(step.bot for step in steps)}
        bots = {key: bot for key, bot in self._bots.items() if key in keys}
        return self._simulator.call(pausing.walk, self._order, Path(steps, bots, asked, tries))


class PlainPosition(Position):
    """A move is a hash of its words, so a saved game notices when an edit has changed them."""

    def __init__(
        self, deal: Deal, before: "PlainPosition | None" = None, step: Step | None = None
    ) -> None:
        """Make the position as dealt, or the one that follows a step."""
        self._deal, self.why_no_playouts = deal, "a game in plain Python cannot be played out"
        self._steps: tuple[Step, ...] = (*before._steps, step) if before and step else ()
        self._reached = reached = deal.walk(self._steps)
        self.moves = (*before.moves, before._move_at[reached.pick]) if before else ()
        self._following: dict[int, PlainPosition] = {}
        self._options: list[Option] = []
        self._move_at: dict[int, int] = {}  # by the index of an option
        self.is_over = reached.decision is None
        if decision := reached.decision:
            self.seat, self.round = decision.seat, reached.round
            for offer in decision.offers:
                words = repr((decision.seat, decision.question, offer.steps)).encode()
                move = int.from_bytes(hashlib.blake2b(words, digest_size=_MOVE_BYTES).digest())
                self._options.append(Option(move, offer.steps, offer.remark))
                self._move_at |= dict.fromkeys(offer.places, move)
        else:
            self.seat, self.round = (before.seat, before.round) if before else (0, 0)

    def options(self) -> Sequence[Option]:
        return self._options

    def after(self, move: int, thinking: Player | None = None) -> Position:
        """A move that was made here before leads where it did then, whoever thinks along.

        That matters for a bot that draws from the game's luck, as with the module `random`.
        """
        if move not in self._following:
            pick = next(place for place, own in self._move_at.items() if own == move)
            step = Step(pick, self._deal.key_of(thinking) if thinking else None)
            self._following[move] = PlainPosition(self._deal, self, step)
        return self._following[move]

    def after_bot(self, bot: Player) -> Position:
        following = PlainPosition(self._deal, self, Step(None, self._deal.key_of(bot)))
        self._following[following.moves[-1]] = following
        return following

    def choices(self, bot: Player, count: int) -> list[int]:
        picks = self._deal.walk(self._steps, self._deal.key_of(bot), count).advice
        return [self._move_at[pick] for pick in picks]

    def news(self, viewer: int) -> list[str]:
        return list(filter(None, (_told(event, viewer) for event in self._reached.events)))

    def lines(self, viewer: int) -> list[str]:
        decision = self._reached.decision
        if decision is None or viewer != decision.seat:
            return []
        return [*decision.lines, f"Your choice: {decision.question}"]

    def ending(self, names: Sequence[str]) -> Ending:
        played, batch = self._reached.played, replace(self._deal.batch)
        assert played
        batch.take(played)
        placing, row = played.placings[0], batch.games[0]
        end = (batch.wider_game or batch.game).endings[row["end"]] if placing.finished else "capped"
        rounds, turns = (max(0, int(row[name])) for name in ("rounds", "turns"))
        lines, wins = list(result_in_words(batch, placing, names)), placing.wins
        scores = placing.scores if placing.has_scores else ()
        return Ending(lines, end, rounds, turns, scores, [win / WHOLE_WIN for win in wins])


def _told(event: Event, viewer: int) -> str:
    is_known = event.known_to is None or viewer in event.known_to
    if event.kind != "chosen":
        return event.text if is_known else ""
    if not is_known:
        return "Another seat chooses in secret."  # who is asked may be a secret too
    aside = " (your only move)" if event.seat == viewer and event.options == 1 else ""
    return f"Seat {event.seat + 1}, {event.question.rstrip(':? ')}: {event.text}{aside}."
