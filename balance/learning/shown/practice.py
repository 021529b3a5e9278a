"""A worker's share of a training: playing fixtures to learn from them, or to watch them."""

import pickle
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean, pvariance
from types import SimpleNamespace
from typing import Any

import numpy as np

from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.records import Array
from balance.learning.network.layers import MARGIN
from balance.learning.network.margins import squashed_lead
from balance.learning.network.model import Model
from balance.learning.shown.kernels import JUDGE, LEARN, PICK, PICK_AND_TAPE
from balance.learning.shown.policy import Brain, brain_for
from balance.learning.shown.sight import QUESTION, frozen_option, numbers_seen, shown_items
from balance.learning.shown.survey import Sightings
from balance.learning.shown.things import Reader, frozen
from balance.learning.training.loop import TAKEN_NOTED
from balance.plain.playing.dealer import Dealer
from balance.plain.playing.deciders import decider_for, seen
from balance.plain.playing.faults import NOW
from balance.plain.playing.in_play import GameInPlay, in_order
from balance.plain.playing.loading import Loaded
from balance.plain.playing.orders import Order, Placing
from balance.plain.playing.rows import rows_in


@dataclass(frozen=True)
class Practice:
    """The learner as it stands, and the lessons. In each order, the last bot is the learner."""

    orders: Mapping[int, Order]  # by cell
    inputs: bytes  # pickled, since a worker needs them only once for a stage
    is_advised: bool
    least_odds: float
    weights: Mapping[str, Array]


@dataclass
class _Watch:
    most_moves: int
    most_states: int
    fixture: int = 0
    cell: int = 0
    deeds: list[tuple[Any, ...]] = field(default_factory=list)
    states: int = 0
    guesses: dict[int, float] = field(default_factory=dict)  # by seat: its last chance in this game
    # How often each thing was shown: by its cell, its seat, its key or question, and itself
    positions: Counter[Any] = field(default_factory=Counter)
    options: Counter[Any] = field(default_factory=Counter)


class _Watched(GameInPlay):
    def __init__(self, watch: _Watch, values: Array, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._watch, self._values = watch, values

    def choose(self, seat: int, question: str, options: Any, sees: Any = None, **how: Any) -> Any:
        watch, options = self._watch, in_order(options)
        if len(options) > 1 and watch.states < watch.most_states:
            watch.states += 1
            shown = [(QUESTION, question), *shown_items(seen(sees))]
            watch.positions.update((watch.cell, seat, key, frozen(thing)) for key, thing in shown)
            things = (frozen_option(option, place) for place, option in enumerate(options))
            watch.options.update((watch.cell, seat, question, thing) for thing in things)
        picks = len(self._picks)
        option = super().choose(seat, question, options, sees)
        if len(self._picks) > picks:
            watch.guesses[seat] = float(self._values[0])
        if len(watch.deeds) < watch.most_moves:
            rows = [*(row._number for row in rows_in(option)), *[NOTHING] * TAKEN_NOTED]
            kind = self._questions[question].of(option)
            watch.deeds.append((watch.fixture, seat, kind, rows[:TAKEN_NOTED]))
        return option


class _Tables:
    """Plays fixtures, with the learner in the seats that each names."""

    def __init__(self, loaded: Loaded, practice: Practice, task: int) -> None:
        def make() -> Brain:
            return Brain(pickle.loads(practice.inputs), practice.is_advised)

        self.brain = brain_for((practice.inputs, practice.is_advised, loaded.script.key), make)
        self.brain.load(practice.weights)
        self.brain.task, self.brain.desk.habits.least_odds = task, practice.least_odds
        self._seated = {}
        for cell, order in practice.orders.items():
            dealer = Dealer(loaded, order)
            learner = decider_for(order.bots[-1], self.brain.policy(dealer), dealer.questions)
            self._seated[cell] = dealer, learner, dealer.seatings()[0]

        self._quirks = self.brain.desk.raw["minds"]["quirk"][0]
        self._quirks["bonus"], self._has_quirks = 0, False

    def play(self, planned: tuple[Any, ...], make: Any = GameInPlay) -> tuple[Any, Placing]:
        deal, cell, learners, quirky, (kind, bonus) = planned
        dealer, learner, others = self._seated[cell]
        if quirky or self._has_quirks:
            self._quirks[:] = [(kind, bonus * (quirky >> s & 1)) for s in range(len(self._quirks))]
            self._has_quirks = bool(quirky)
        deciders = {s: learner if learners >> s & 1 else other for s, other in others.items()}
        try:
            game, placing = dealer.play(deciders, deal, make=make)
        except Exception:  # so that a debugger finds the learner in its seats
            NOW.game = NOW.game[0], _with_learners(dealer.order, learners, self.brain), deal, 0
            raise
        return game, dealer.placings[placing]


def _with_learners(order: Order, learners: int, brain: Brain) -> Order:
    *others, learner = order.bots
    seating = [len(others) if learners >> s & 1 else bot for s, bot in enumerate(order.seatings[0])]
    stand_in = SimpleNamespace(is_advised=brain.is_advised)
    return replace(order, bots=[*others, replace(learner, policy=stand_in)], seatings=[seating])


def _planned(fixtures: Array) -> list[tuple[Any, ...]]:
    return fixtures[["deal", "cell", "learners", "quirky", "quirk"]].tolist()


def _filled(fixtures: Array, results: Sequence[tuple[int, int, Placing]]) -> Array:
    padding = (0,) * fixtures["wins"].shape[1]
    if results:
        fixtures["moves"], fixtures["choices"], placings = zip(*results, strict=True)
        fixtures["wins"] = (
            np.array([(v.wins + padding)[: len(padding)] for v in placings]) / WHOLE_WIN
        )
        scores = np.array([(v.scores + padding)[: len(padding)] for v in placings], float)
        fixtures["scores"] = scores.clip(-(2**31), 2**31 - 1).round()
    return fixtures


def practise(
    loaded: Loaded, practice: Practice, fixtures: Array, teaching: Array | None
) -> tuple[Array, dict[str, Array]]:
    """Play the fixtures, and return them with their results. With `teaching`, return slopes too."""
    tables = _Tables(loaded, practice, PICK if teaching is None else PICK_AND_TAPE)
    desk, results = tables.brain.desk, []
    if teaching is not None:
        desk.raw["teaching"], desk.tape.count = teaching, 0
        tables.brain.do(LEARN)  # with an empty tape, this only gets ready
    targets, typical = desk.raw["scratch"]["targets"][0], desk.teaching.typical_margin
    known: dict[Placing, Array] = {}
    for planned in _planned(fixtures):
        game, placing = tables.play(planned)
        results.append((game._moves, len(game._picks), placing))
        if teaching is not None:
            if placing not in known:
                known[placing] = _targets(placing, typical, targets.shape)
            targets[:] = known[placing]
            tables.brain.do(LEARN)
    slopes = {}
    for name in desk.slopes.fields if teaching is not None else ():
        own = desk.slopes.raw[name]
        own = own[:, : len(practice.weights[name])] if name in practice.weights else own
        slopes[name], own[:] = own.copy(), 0
    return _filled(fixtures.copy(), results), slopes


def _targets(placing: Placing, typical_margin: float, shape: tuple[int, ...]) -> Array:
    """Return a game's result as each seat's values would give it."""
    targets, players = np.zeros(shape, np.float32), len(placing.wins)
    has_margin = placing.is_ranked and placing.has_scores
    for seat in range(players):
        targets[seat, :players] = [w / WHOLE_WIN for w in placing.wins[seat:] + placing.wins[:seat]]
        lead = players * placing.scores[seat] - sum(placing.scores)
        if not placing.finished or (has_margin and placing.out[seat]):
            targets[seat, MARGIN] = -1
        elif has_margin:
            targets[seat, MARGIN] = squashed_lead(lead, players, typical_margin)
    return targets


def watch(
    loaded: Loaded, practice: Practice, fixtures: Array, moves: int, states: int
) -> tuple[Array, list[tuple[Any, ...]], tuple[Sightings, Sightings], float]:
    """Play the fixtures, and return them, their first moves, what those showed, and `foresight`."""
    tables, watched, results = _Tables(loaded, practice, JUDGE), _Watch(moves, states), []
    guessed: list[tuple[float, float]] = []
    for watched.fixture, planned in enumerate(_planned(fixtures)):
        watched.cell = planned[1]
        game, placing = tables.play(planned, partial(_Watched, watched, tables.brain.desk.values))
        guessed += [(own, placing.wins[s] / WHOLE_WIN) for s, own in watched.guesses.items()]
        watched.guesses.clear()
        results.append((game._moves, len(game._picks), placing))
    positions, options = Sightings(watched.states), Sightings(watched.options.total())
    for sightings, things in ((positions, watched.positions), (options, watched.options)):
        for (cell, seat, key, thing), times in things.items():
            settings = practice.orders[cell].settings
            reader = Reader(seat, settings.players, settings.sheets)
            if sightings is options:
                options.add(reader.of_option(key, thing), times)
            else:
                positions.add(numbers_seen(reader, settings, key, thing), times)
    return (
        _filled(fixtures.copy(), results),
        watched.deeds,
        (positions, options),
        _foresight(guessed),
    )


def _foresight(guessed: Sequence[tuple[float, float]]) -> float:
    """Return the share of the wins' variance that the guesses explain."""
    variance = pvariance([win for _, win in guessed]) if guessed else 0
    return max(0, 1 - fmean((win - own) ** 2 for own, win in guessed) / variance) if variance else 0


def glances(loaded: Loaded, order: Order, model: Model) -> list[tuple[int, int, list[float]]]:
    """Play an order's game, and return each choice's number, its round and the model's chances."""
    dealer, found = Dealer(loaded, order), []
    brain = Brain(model.inputs, model.is_advised)
    brain.load(model.weights)
    brain.task, judge = JUDGE, brain.policy(dealer)

    class Judged(GameInPlay):
        def choose(
            self, seat: int, question: str, options: Any, sees: Any = None, **how: Any
        ) -> Any:
            options, values = in_order(options), []
            if len(options) > 1:
                luck = self.rng.getstate()  # the adviser may draw from it
                judge(
                    GameInPlay(self._deciders, self._questions, self._counts, 0, 0),
                    seat,
                    question,
                    options,
                    sees,
                )
                self.rng.setstate(luck)
                values = np.roll(brain.desk.values[: self.players], seat).tolist()
            option = super().choose(seat, question, options, sees)
            found.extend([(self._moves - 1, self._rounds, values)] * bool(values))
            return option

    dealer.play(dealer.seatings()[0], order.deals[0], order.first_seating, Judged)
    return found
