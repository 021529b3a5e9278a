"""A pricing from start to end: search, and then confirm on fresh deals."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from balance.engine.playing.deals import Deals
from balance.errors import InputError, located
from balance.experiments.confirming import confirm
from balance.experiments.main_run import get_ready
from balance.experiments.models import is_learner
from balance.experiments.pricing.column import PricedColumn, priced_column
from balance.experiments.pricing.rounds import (
    add_effects,
    experiment_count,
    play_round,
    rows_to_try,
)
from balance.experiments.pricing.searching import Search
from balance.experiments.treatments import treatments_digest
from balance.questions.pricing.analysis import PRICED
from balance.questions.pricing.progress import SearchProgress
from balance.runs.describing import describe_study
from balance.runs.identity import cells_digest
from balance.runs.journal import Journal, SearchKind, open_journal
from balance.runs.options import RunOptions
from balance.runs.probes import discard_checkpoints
from balance.runs.records import Pricing, Round
from balance.runs.store import Store
from balance.study import Study
from balance.study.designs import line_up
from balance.study.flags import command_for
from balance.study.spec import PriceSpec
from balance.words import spaced

# These are times the study's games, and by whether the components are dealt.
_IN_A_ROUND = {True: 3.0, False: 7.0}
_TO_CONFIRM = {True: 6, False: 25}
_LEAST_FOR_AN_EXPERIMENT = 0.025  # so a round on very many rows takes more
_MOST_ROUNDS = 36


@contextmanager
def play(study: Study, options: RunOptions, **flags: Any) -> Iterator[Store]:
    asked = {name: value for name, value in flags.items() if value is not None}
    command = command_for(study.source.given, {**study.source.overrides, **asked}, "price")
    for key in ("fixed", "only"):
        if isinstance(asked.get(key), list | tuple):
            asked[key] = list(map(str, asked[key]))
    spec = PriceSpec.checked(study.price.model_dump(exclude_defaults=True) | asked)
    with located(study.source.given if study.source.file else None):
        column = priced_column(study, describe_study(study), spec)
    learns = any(is_learner(study.game, bot) for bot in line_up(study))
    study = get_ready(
        replace(study, command=command), options, column.spread_of_rules() if learns else []
    )
    column = replace(column, study=study)
    settings = (column.table, column.name, column.fixed, column.only, column.keeps_total)
    kind = SearchKind(
        Round,
        repr((*settings, study.component_tolerance)),
        "priced/study.toml",
        partial(_digest_of, column),
    )
    with open_journal(kind, study, options) as journal:
        search = Search(column, _Rounds(column, journal, options).measure, _MOST_ROUNDS)
        pricing, rows = _searched(column, search), search.rows_to_confirm
        cells = study.cells
        if pricing.new != pricing.old:
            cells += column.cells_with(pricing.new, PRICED)
        games = _TO_CONFIRM[column.is_dealt] * study.games
        if not column.is_dealt:
            games = max(1, min(study.games, games // experiment_count(rows)))
        tried = [f"other values of “{spaced(column.name)}”"] if len(pricing.rounds) > 1 else []
        store_for = partial(journal.confirming_store, pricing=pricing, levers_tried=tried)
        store = confirm(study, cells, games, Deals.CONFIRM_PRICES, store_for, options)
        add_effects(column, store, rows, games, options, store.path)
        yield store


def _digest_of(column: PricedColumn, played: Round) -> str:
    """The hash of what a round plays. It is empty if its values are illegal."""
    try:
        cells = column.cells_with(played.values)
    except InputError:
        return ""
    study = replace(column.study, cells=cells)
    rows = rows_to_try(column, [row for row in played.rows if row in column.old])
    return cells_digest(study, cells) + "".join(treatments_digest(study, c, rows) for c in cells)


def _searched(column: PricedColumn, search: Search) -> Pricing:
    new = search.run()
    return Pricing(
        table=column.table,
        members=column.info.components.members,
        column=column.name,
        fixed=list(column.fixed),
        only=list(column.only),
        keeps_total=column.keeps_total,
        old=dict(column.old),
        new=dict(new),
        rounds=search.rounds,
        moves_effects=search.moves_effects,
    )


def _games_of_a_round(column: PricedColumn, rows: Sequence[str]) -> int:
    """Return the games in each cell."""
    least = 0 if column.is_dealt else _LEAST_FOR_AN_EXPERIMENT * experiment_count(rows)
    return round(column.study.games * max(_IN_A_ROUND[column.is_dealt], least))


class _Rounds:
    """Plays a round in memory, unless the journal has its result."""

    def __init__(self, column: PricedColumn, journal: Journal[Round], options: RunOptions) -> None:
        self._column, self._journal = column, journal
        usual, first = (
            _games_of_a_round(column, rows) * len(column.study.cells)
            for rows in ([], column.movable)
        )
        self._progress = SearchProgress(options.progress, column, first, usual, _MOST_ROUNDS)
        self._options = replace(options, progress=self._progress)

    def measure(self, wanted: Round) -> Round:
        def plan(played: Round) -> object:
            return played.values, played.seed, played.rows

        found = next((r for r in self._journal.entries if plan(r) == plan(wanted)), None)
        if not found:
            games = _games_of_a_round(self._column, wanted.rows)
            found = play_round(self._column, wanted, games, self._options, self._journal.path)
            self._journal.save([*self._journal.entries, found])
            discard_checkpoints(self._journal.path)
        self._progress.ended(found)
        return found
