"""The loop that plays games for training: to learn from them, or only to watch them."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from balance.engine.authoring.base import MAX_SEATS, BaseRules
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.contract import CAPPED, Game, end_game
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.moves import detail_of, kind_of
from balance.engine.authoring.outcomes import Ranked
from balance.engine.authoring.records import Array, Record, field, ints, layout
from balance.engine.authoring.referee import win_kernel
from balance.engine.authoring.taking import kind_bits
from balance.engine.compiler import wipe
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import allowed_moves_kernel
from balance.engine.playing.loop import open_streams
from balance.engine.playing.simulator import Simulator
from balance.learning.network.choosing import (
    Quirk,
    learner_layouts,
    list_options_kernel,
    note_option_kernel,
    pick_kernel,
)
from balance.learning.network.layers import MARGIN, Net
from balance.learning.network.margins import margin_of
from balance.learning.network.noting import ANY_OTHER
from balance.learning.training.slopes import Scratch, Slopes, Teaching, add_slopes
from balance.learning.training.tape import Tape, taping_kernel

TAKEN_NOTED = 3  # the components that are noted of one move


class Fixture(Record):
    """One game to play, and then its result."""

    deal: int = field("i8")
    cell: int
    learners: int  # a bit for each seat. The others are taken by the cell's own bots
    quirky: int  # a bit for each of the learners that has the quirk
    quirk: Quirk
    moves: int
    choices: int  # the learners' decisions that were not forced
    wins: Array = field("f4", MAX_SEATS)
    scores: Array = ints(MAX_SEATS)


class Deed(Record):
    """A move of a watched game."""

    fixture: int
    seat: int
    move: int
    # The components that the move takes or names, and then NOTHING
    components: Array = ints(TAKEN_NOTED)


class Watching(Record):
    is_on: bool  # nothing is learned while watching
    every: int  # a state is kept once in this many moves
    moves: int
    states: int


def cell_layout(game: Game, rules: type[BaseRules]) -> Any:
    """Return the layout of one cell of a training.

    `seating` holds indexes of the bots that take the seats which no learner does.
    """
    learner = field(learner_layouts(game)[0])
    return layout("Cell", rules=field(rules), learner=learner, seating=ints(MAX_SEATS))


def desk_layout(simulator: Simulator) -> Any:
    """Return the layout of a thread's scratch space."""
    game = simulator.game
    return layout(
        "Desk",
        simulator.workspace,
        teaching=field(Teaching),
        watching=field(Watching),
        learners=field(learner_layouts(game)[1], game.players[1]),
        scratch=field(Scratch),
        tape=field(Tape),
        slopes=field(Slopes),
    )


def _taped_chooser(game: Game) -> Callable[[Any, Any, Any, Net, Fixture], int]:
    """Make a kernel that chooses as the learned bot does, and puts each pick on the tape."""
    list_options, pick = list_options_kernel(game), pick_kernel(game)
    allowed_moves, tape_decision = (
        allowed_moves_kernel(game),
        taping_kernel(note_option_kernel(game)),
    )

    @fast_kernel
    def choose(desk: Any, rules: Any, bot: Any, net: Net, fixture: Fixture) -> int:
        state, moves = desk.state, desk.moves
        mind, whim = desk.learners[state.seat], desk.whims[state.seat]
        list_options(state, rules, bot, mind, whim, moves)
        while True:
            move = pick(state, rules, bot, net, mind, whim, moves)
            if mind.options > 1:
                fixture.choices += 1
                tape_decision(desk.tape, state, rules, bot, net, mind, whim, moves)
            if move != ANY_OTHER:
                return move
            mind.options = allowed_moves(state, rules, bot, moves)

    return choose


def _watcher(game: Game) -> Callable[..., None]:
    component_of = game.component_of
    taking, naming = kind_bits(game, game.takes), kind_bits(game, game.details)
    taking |= naming & kind_bits(game, game.parts)  # their detail is more than the component

    @fast_kernel
    def watch(desk: Any, rules: Any, fixture: int, move: int, deeds: Any, states: Any) -> None:
        watching, state = desk.watching, desk.state
        if watching.moves % watching.every == 0 and watching.states < len(states):
            states[watching.states] = state
            watching.states += 1
        if watching.moves < len(deeds):
            deed = deeds[watching.moves]
            deed.fixture, deed.seat, deed.move = fixture, state.seat, move
            deed.components[:] = NOTHING
            if naming >> kind_of(move) & 1:
                deed.components[0] = detail_of(move)
            for index in range(TAKEN_NOTED if taking >> kind_of(move) & 1 else 0):
                deed.components[index] = component_of(state, rules, move, index)
                if deed.components[index] == NOTHING:
                    break
        watching.moves += 1

    return watch


def _judge(game: Game) -> Callable[[Any, Any, Fixture], None]:
    score, win_of, has_margin = game.score, win_kernel(game), isinstance(game.outcome, Ranked)

    @fast_kernel
    def judge(desk: Any, rules: Any, fixture: Fixture) -> None:
        """Score the game, and set the targets of each seat's values."""
        state, players, targets = desk.state, rules.players, desk.scratch.targets
        if not state.over:
            end_game(state, CAPPED)
        score(state, rules)
        for seat in range(players):
            fixture.wins[seat] = win_of(state, rules, desk.sides, seat) / WHOLE_WIN
            fixture.scores[seat] = state.score[seat]
        targets[:] = 0
        for seat in range(players):
            for step in range(players):
                targets[seat, step] = fixture.wins[(seat + step) % players]
            if has_margin:
                targets[seat, MARGIN] = margin_of(
                    state, players, seat, desk.teaching.typical_margin
                )

    return judge


def training_loop(simulator: Simulator) -> tuple[Callable[..., None], ModuleType]:
    """Return the loop, and the module that it closes over.

    `simulator` gives the other seats' bots.
    """
    definition = simulator.game
    game: Any = ModuleType("training")
    game.setup, game.apply, game.move_cap = definition.setup, definition.apply, definition.move_cap
    game.deal_roles, game.decide = definition.deal_roles, simulator.decide
    game.learn_to_choose = _taped_chooser(definition)
    game.watch, game.judge = _watcher(definition), _judge(definition)

    def play(
        desks: Any, nets: Any, cells: Any, bots: Any, fixtures: Any, deeds: Any, states: Any
    ) -> None:
        desk, net = desks[0], nets[0]
        state, moves, tape = desk.state, desk.moves, desk.tape
        for number in range(len(fixtures)):
            fixture = fixtures[number]
            cell = cells[fixture.cell]
            rules, learner = cell.rules, cell.learner
            wipe(state)
            for seat in range(rules.players):
                if fixture.learners >> seat & 1:
                    wipe(desk.learners[seat])
                    if fixture.quirky >> seat & 1:
                        desk.learners[seat].quirk = fixture.quirk
                else:
                    wipe(desk.minds[seat])
            open_streams(desk, fixture.deal, 0, rules.players, 0)
            game.deal_roles(state, rules, fixture.deal)
            game.setup(state, rules, desk.luck)
            tape.count, tape.is_running = 0, not desk.watching.is_on
            while not state.over and fixture.moves < game.move_cap:
                seat, whim = state.seat, desk.whims[state.seat]
                if fixture.learners >> seat & 1:
                    move = game.learn_to_choose(desk, rules, learner, net, fixture)
                else:
                    bot = bots[cell.seating[seat]]
                    move = game.decide(state, rules, bot, desk.minds[seat], whim, moves)
                if desk.watching.is_on:
                    game.watch(desk, rules, number, move, deeds, states)
                game.apply(state, rules, move, desk.luck)
                fixture.moves += 1
            game.judge(desk, rules, fixture)
            add_slopes(net, desk.slopes, tape, desk.teaching, desk.scratch)

    return play, game
