"""A pricing from start to end: search, ask the panel, and confirm on fresh deals."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from balance.analysis.estimates import analyse
from balance.engine.authoring.bots import Player
from balance.engine.playing.deals import Deals
from balance.errors import InputError, located
from balance.experiments.confirming import confirm
from balance.experiments.main_run import get_ready, keep_totals
from balance.experiments.models import is_learner
from balance.experiments.other_players import can_play, other_players, played_by
from balance.experiments.pricing.column import PricedColumn, Values, priced_column
from balance.experiments.pricing.rounds import add_effects, effects_in, missed_targets, rows_to_try
from balance.experiments.pricing.searching import Search, outside
from balance.experiments.treatments import treatments_digest
from balance.questions.pricing.analysis import PRICED
from balance.runs.describing import describe_study
from balance.runs.identity import cells_digest
from balance.runs.journal import Journal, SearchKind, open_journal
from balance.runs.options import RunOptions
from balance.runs.probes import discard_checkpoints
from balance.runs.progress import Progress
from balance.runs.records import Pricing, Round
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Study
from balance.study.designs import line_up
from balance.study.flags import command_for
from balance.study.spec import PriceSpec

# Times the study's games: for a cell whose components are dealt, and for each experiment if not
_IN_A_ROUND = {True: 3, False: 0.3}
_TO_CONFIRM = {True: 6, False: 1}
_FOR_THE_PANEL = 0.5  # of a round's
_FEWEST_GAMES = 200  # of the plain ones that go with experiments


@contextmanager
def play(study: Study, options: RunOptions, **flags: Any) -> Iterator[Store]:
    asked = {name: value for name, value in flags.items() if value is not None}
    command = command_for(study.source.given, {**study.source.overrides, **asked}, "price")
    if isinstance(asked.get("fixed"), list | tuple):
        asked["fixed"] = list(map(str, asked["fixed"]))
    spec = PriceSpec.checked(study.price.model_dump(exclude_defaults=True) | asked)
    with located(study.source.given if study.source.file else None):
        column = priced_column(study, describe_study(study), spec)
    learns = any(is_learner(study.game, bot) for bot in line_up(study))
    study = get_ready(
        replace(study, command=command), options, column.spread_of_rules() if learns else []
    )
    column = replace(column, study=study)
    search = repr(
        (column.table, column.name, column.fixed, column.keeps_total, study.component_tolerance)
    )
    kind = SearchKind(Round, search, "priced/study.toml", partial(_digest_of, column))
    with open_journal(kind, study, options) as journal:
        pricing = _searched(column, _Rounds(column, journal, options))
        cells = study.cells
        if pricing.new != pricing.old:
            cells += column.cells_with(pricing.new, PRICED)
        games = _games(column, _TO_CONFIRM[column.is_dealt])
        store_for = partial(journal.confirming_store, pricing=pricing)
        store = confirm(study, cells, games, Deals.CONFIRM_PRICES, store_for, options)
        add_effects(column, store, games, options, store.path)
        yield store


def _digest_of(column: PricedColumn, played: Round) -> str:
    """The hash of what a round plays. It is empty if its values are illegal."""
    study = column.study
    try:
        cells = column.cells_with(played.values)
    except InputError:
        return ""
    if played.player:
        bot = next((bot for bot in other_players(study) if bot.name == played.player), None)
        if bot is None:
            return ""
        cells = played_by(bot, cells)
    study = replace(study, cells=cells)
    treated = (treatments_digest(study, c, rows_to_try(column, study, c)) for c in cells)
    return cells_digest(study, cells) + "".join(treated)


def _games(column: PricedColumn, times: float) -> int:
    return max(1, round(times * column.study.games))


def _searched(column: PricedColumn, rounds: "_Rounds") -> Pricing:
    search = Search(column, rounds.of_the_search)
    new = search.run()
    return Pricing(
        table=column.table,
        members=column.info.components.members,
        column=column.name,
        fixed=list(column.fixed),
        keeps_total=column.keeps_total,
        old=dict(column.old),
        new=dict(new),
        rounds=search.rounds,
        moves_effects=search.moves_effects,
        panel=rounds.of_the_panel(new)
        if column.study.panel is not False and new != column.old
        else {},
    )


class _Rounds:
    """Plays a set of values in memory, unless the journal has the result."""

    def __init__(self, column: PricedColumn, journal: Journal[Round], options: RunOptions) -> None:
        self._column, self._journal, self._progress = column, journal, options.progress
        self._options = options.muted
        self._count = 0

    def of_the_search(self, values: Values, deals: int) -> Round:
        column, self._count = self._column, self._count + 1
        found = self._round(values, deals, _IN_A_ROUND[column.is_dealt], None)
        if found.illegal:
            self._progress.notice(f"Round {self._count}: these values are illegal. {found.illegal}")
        elif found.effects:
            effects = [effect for effect, _ in found.effects.values()]
            off = outside(found, found.effects, column.study.component_tolerance)
            self._progress.notice(
                f"Round {self._count}: the effects span {100 * (max(effects) - min(effects)):.1f} "
                f"points, and {len(off)} of {len(effects)} are surely outside the tolerance."
            )
        return found

    def of_the_panel(self, new: Values) -> dict[str, tuple[Round, Round]]:
        column, study = self._column, self._column.study
        cells, found = (*study.cells, *column.cells_with(new)), {}
        bots = [bot for bot in other_players(study) if all(can_play(study, bot, c) for c in cells)]
        times = _FOR_THE_PANEL * _IN_A_ROUND[column.is_dealt]
        for bot in bots:
            self._progress.notice(f"Playing the old and the new values with {bot.name}.")
            try:
                try_plugins(replace(study, cells=played_by(bot, study.cells)), self._progress)
            except InputError as error:
                self._progress.notice(f"Note: {bot.name} is left out. {error}")
                continue
            found[bot.name] = (
                self._round(column.old, -1, times, bot),
                self._round(new, -1, times, bot),
            )
        return found

    def _round(self, values: Values, deals: int, times: float, bot: Player | None) -> Round:
        seed = (Deals.PRICE_SEARCH.seed(self._column.study.seed) + deals) % 2**63
        wanted = Round(values=dict(values), seed=seed, player=bot.name if bot else "")
        for earlier in self._journal.entries:
            if (earlier.values, earlier.seed, earlier.player) == (
                wanted.values,
                seed,
                wanted.player,
            ):
                return earlier
        found = self._played(wanted, _games(self._column, times), bot)
        self._journal.save([*self._journal.entries, found])
        discard_checkpoints(self._journal.path)
        return found

    def _played(self, wanted: Round, games: int, bot: Player | None) -> Round:
        column = self._column
        try:
            cells = column.cells_with(wanted.values)
        except InputError as error:
            return wanted.model_copy(update={"illegal": str(error)})
        cells = played_by(bot, cells) if bot else cells
        plain = games if column.is_dealt or column.study.targets else _FEWEST_GAMES
        study = replace(column.study, cells=cells, seed=wanted.seed, games=plain)
        store = Store(describe_study(study))
        keep_totals(store, Progress())
        play_missing(study, store, self._options)
        add_effects(column, store, games, self._options, self._journal.path)
        played = analyse(store).cells
        effects = effects_in(store.manifest, played, column.table)
        return wanted.model_copy(
            update={"effects": effects, "missed": missed_targets(store.manifest, played)}
        )
