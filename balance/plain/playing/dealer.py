"""Playing an order: each deal in each seating, with its luck, its bots and its placing."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from balance.plain.playing.deciders import Forced, Policy, Seated, decider_for, policy_of
from balance.plain.playing.faults import NOW, Fault, fault_in
from balance.plain.playing.in_play import LUCK, Capped, Counts, Decider, GameInPlay
from balance.plain.playing.judging import Judge, Notes
from balance.plain.playing.leads import drama
from balance.plain.playing.loading import Loaded
from balance.plain.playing.notes import WrongNote, columns_of
from balance.plain.playing.orders import TALLY_GROUPS, BotOrder, Order, Placing, Played
from balance.plain.playing.questions import Questions
from balance.plain.playing.rows import sheet_rows

Deciders = Mapping[int, Decider | None]

_WORD, _HALF = 2**64 - 1, 2**32 - 1
_GOLDEN, _FIRST_MIX, _SECOND_MIX = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MOVES_BETWEEN_SUMS = 200_000  # this bounds the memory that the rows on offer take


def _mixed(word: int) -> int:
    """SplitMix64's finaliser: words that are alike come out unrelated."""
    word = ((word ^ word >> 30) * _FIRST_MIX) & _WORD
    word = ((word ^ word >> 27) * _SECOND_MIX) & _WORD
    return word ^ word >> 31


class Dealer:
    """Plays single games under an order's rules."""

    def __init__(self, loaded: Loaded, order: Order) -> None:
        self.order, self.game, settings = order, loaded.game, order.settings
        self.script = loaded.script
        self.declaration, self.questions = loaded.game.declaration, Questions(order.questions)
        self.sheets = {name: sheet_rows(name, cells) for name, cells in settings.sheets.items()}
        self.counts: dict[int, Counts] = defaultdict(Counts)  # by group of deals
        self.placings: list[Placing] = []
        self.role_numbers: list[int] = []  # in the last game
        self._keywords = {**settings.keywords, **self.sheets}
        self._changeable = {k: v for k, v in settings.keywords.items() if type(v) in (list, dict)}
        self._judge = Judge(self.declaration, settings.players, order.is_cooperative)
        self._judged: dict[Any, int] = {}  # the index of each result's placing
        self._numpy = import_module("numpy.random") if loaded.script.uses_numpy else None
        self._whims = _mixed(order.seed)

    def seated(self, bot: BotOrder) -> Seated | None:
        return decider_for(bot, self.policy(bot), self.questions)

    def policy(self, bot: BotOrder) -> Policy | None:
        if bot.policy:
            return bot.policy.for_dealer(self)
        return policy_of(self.game.bots[bot.function], bot.weights) if bot.function else None

    def seatings(self) -> list[dict[int, Seated | None]]:
        bots = [self.seated(bot) for bot in self.order.bots]
        return [{s: bots[bot] for s, bot in enumerate(seating)} for seating in self.order.seatings]

    def play(
        self,
        deciders: Deciders,
        deal: int,
        seating: int = 0,
        make: Callable[..., GameInPlay] = GameInPlay,
    ) -> tuple[GameInPlay, int]:
        """Play one game, and return it with the index of its placing.

        Luck depends on the deal alone. The bots' random choices also differ by seating.
        """
        seed, whim = self.order.seed, _mixed((self._whims + deal * _GOLDEN + seating) & _WORD)
        if self.order.forcing:
            deciders = self._with_a_forced_seat(deciders, seating, whim)
        counts = self.counts[deal % TALLY_GROUPS]
        game = make(deciders, self.questions, counts, whim, self.declaration.move_cap)
        NOW.game = game, self.order, deal, seating
        if self.declaration.roles:
            self.role_numbers = self._roles(deal)
            game.roles = [self.declaration.roles[role] for role in self.role_numbers]
        LUCK.seed(seed << 64 | deal)
        if self._numpy:
            self._numpy.seed([deal & _HALF, deal >> 32, seed & _HALF, seed >> 32, 1])
        try:
            result = self.game.function(game, **self.keywords())
        except Capped:
            last = self.standings(game)[-1] if game._standings else None
            return game, self._added(self._judge.capped(last, game._notes))
        if game._has_noted_result or type(result) not in (list, tuple, set, bool):
            notes = game._notes if game._has_noted_result else ()
            return game, self._added(self._judge.placing(result, notes))
        return game, self._known(result)

    def keywords(self) -> Mapping[str, Any]:
        """Return the rules for one game, which may change those that are lists or dicts."""
        if not self._changeable:
            return self._keywords
        return self._keywords | {name: _copied(v) for name, v in self._changeable.items()}

    def standings(self, game: GameInPlay) -> list[Sequence[float] | None]:
        """Return each round's standings, in which the highest leads."""
        if self.order.lowest_leads:
            return [own and [-points for points in own] for own in game._standings]
        return game._standings

    def _known(self, result: Any) -> int:
        """Judge each different result once. True equals 1, so the first entry's type counts too."""
        key = result
        if type(result) is set:
            key = frozenset(result)
        elif type(result) is not bool and result:
            key = (type(result[0]), *result)
        try:
            return self._judged[key]
        except KeyError:
            self._judged[key] = self._added(self._judge.placing(result, ()))
            return self._judged[key]
        except TypeError:  # it holds lists, which have no hash
            return self._added(self._judge.placing(result, ()))

    def _added(self, placing: Placing) -> int:
        self.placings.append(placing)
        return len(self.placings) - 1

    def _with_a_forced_seat(self, deciders: Any, seat: int, whim: int) -> Deciders:
        forcing = self.order.forcing
        assert forcing
        first_round = 1 + _mixed(whim) % forcing.rounds
        return {**deciders, seat: Forced(deciders[seat], forcing, first_round, self.questions)}

    def _roles(self, deal: int) -> list[int]:
        """Deal the roles with the engine's own kernel, which runs as plain Python here."""
        import numpy as np

        from balance.engine.authoring.roles import deal_roles

        settings = self.order.settings
        state: Any = SimpleNamespace(role=[0] * settings.players)
        dealing = SimpleNamespace(**settings.role_dealing)
        with np.errstate(over="ignore"):  # its hash wraps on purpose
            deal_roles(state, SimpleNamespace(players=settings.players, role_dealing=dealing), deal)
        return state.role


def _copied(value: Any) -> Any:
    """Copy a rule that is a list or a dict, so that a game may change it."""
    is_nested = type(value) is dict and not {list, dict}.isdisjoint(map(type, value.values()))
    return copy.deepcopy(value) if is_nested else value.copy()


def play(loaded: Loaded, order: Order, make: Callable[..., GameInPlay] = GameInPlay) -> Played:
    """Play every game of an order."""
    dealer, players = Dealer(loaded, order), order.settings.players
    played, notes, moves = Played(dealer.placings), list[Notes](), 0
    seatings = list(enumerate(dealer.seatings(), order.first_seating))
    for deal in order.deals:
        for seating, deciders in seatings:
            game, placing = dealer.play(deciders, deal, seating, make)
            played.games += placing, game._moves, game._turns, game._rounds, game._was_offered
            played.roles += dealer.role_numbers
            for seat, row in game._held:
                held = played.held.setdefault(row._table, [])
                held += len(notes) * players + seat, row._number
            if game._standings and not dealer.declaration.payoff:
                _add_drama(played, len(notes), dealer, game, dealer.placings[placing])
            notes.append(game._notes)
            moves += game._moves
        if moves > _MOVES_BETWEEN_SUMS:
            _add_counts(played, dealer)
            moves = 0
    _add_counts(played, dealer)
    played.moves = {group: counts.moves for group, counts in dealer.counts.items()}
    try:
        played.columns = columns_of(notes, players, _taken_names(dealer))
    except WrongNote as wrong:
        deal, seating = divmod(wrong.row, len(seatings))
        NOW.game = None, order, order.deals[deal], order.first_seating + seating
        raise
    if dealer.declaration.teams:
        played.columns.pop("team", None)  # the placings have it
    return played


def one_game(order: Order, deal: int, seating: int = 0) -> Order:
    """Return the order of a single one of an order's games."""
    own = [order.seatings[seating - order.first_seating]]
    return replace(order, seatings=own, deals=range(deal, deal + 1), first_seating=seating)


def never_ends(loaded: Loaded, game: Order) -> Fault:
    text = (
        "The game never ends: each of its first games was stopped after "
        f"{loaded.game.declaration.move_cap:,} decisions or rounds. If it needs more, allow them "
        "with @balance.game(move_cap=…)."
    )
    return fault_in(loaded.script, text, game)


def _taken_names(dealer: Dealer) -> Sequence[str]:
    """Return the names that this game's roles and sheets have given to columns and tallies."""
    names = ["role", "role_win", "matchup_win"] if dealer.declaration.roles else []
    for table in dealer.sheets:
        names += [f"held_{table}", *(f"{table}_{what}" for what in ("offered", "taken", "win"))]
    return names


def _add_drama(
    played: Played, row: int, dealer: Dealer, game: GameInPlay, placing: Placing
) -> None:
    standings = [own for own in dealer.standings(game) if own is not None]
    has_a_winner = any(placing.wins) and not placing.is_cooperative
    if has_a_winner and len(standings) == len(game._standings):
        changes, comeback, leaders = drama(standings, game._rounds, placing)
        played.drama.append((row, changes, comeback))
        played.leaders += [(row, stage, win) for stage, win in leaders]


def _add_counts(played: Played, dealer: Dealer) -> None:
    """Count the rows that were offered and taken since the last time, and let go of them."""
    numbers = {table: {row: row._number for row in rows} for table, rows in dealer.sheets.items()}
    for group, counts in dealer.counts.items():
        for sums, lists in ((played.offered, counts.offered), (played.taken, counts.taken)):
            for table, options in lists.items():
                known = numbers[table]
                found = {known[one]: n for one, n in Counter(options).items() if one in known}
                sums[table, group] = Counter(sums.get((table, group))) + Counter(found)
            lists.clear()
