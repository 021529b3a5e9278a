"""The real games beside the simulated ones, measure by measure and for each skill."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from balance.analysis.estimates import estimates_of, figures
from balance.analysis.minutes import minutes_per_turn
from balance.analysis.quantities import quantity_of
from balance.analysis.side_runs import own_skill
from balance.analysis.stored_games import StoredGames
from balance.questions.playtests.testing import Stratum, Tested, tested
from balance.runs.layout import PANEL
from balance.runs.manifest import CellInfo, Manifest
from balance.runs.store import Store
from balance.stats import critical
from balance.stats.critical import ALPHA
from balance.stats.intervals import Floats, Ratios
from balance.study.playtests import Noted, Playtests
from balance.study.skills import SKILL
from balance.views import Fact, RunView, fact_of
from balance.words import capital, spaced

_MOST_SIMULATED = 20_000  # games at each player count
_DRAWS_FOR_A_TEST, _FEWEST_DRAWS = 100, 1_000

Samples = dict[int, pd.DataFrame]  # by player count: a row for each game, with the sheet's columns


@dataclass(frozen=True)
class Compared:
    """One measure, or one of its labels, in the real games and in the simulated ones."""

    title: str
    real: Fact
    simulated: Fact  # at the real games' mix of player counts
    distance: float  # between their means, in standard deviations of a game
    difference: str  # "higher", "lower", "more varied", "less varied", or empty


@dataclass(frozen=True)
class Fit:
    """How well the simulated games of one skill fit the real ones."""

    name: str
    measures: list[Compared]

    @property
    def differences(self) -> list[Compared]:
        return sorted((m for m in self.measures if m.difference), key=lambda m: -m.distance)

    @property
    def distance(self) -> float:
        """The root mean square over the sheet's columns, each by its farthest label."""
        columns: dict[str, float] = {}
        for measure in self.measures:
            key = measure.title.partition(":")[0]
            columns[key] = max(columns.get(key, 0), measure.distance)
        return float(np.sqrt(np.mean(np.square(list(columns.values())))))


def fits(store: Store, view: RunView) -> list[Fit]:
    """Fit the study's own players to the real games, and then each other skill."""
    manifest, sheet = store.manifest, store.manifest.playtests
    if not sheet:
        return []
    # Minutes that set the pace themselves would agree by construction.
    has_minutes = manifest.minutes_per_turn or any(
        m.name == "minutes" for m in manifest.game.measures
    )
    columns = [column for column in sheet.columns if column.measure != "minutes" or has_minutes]
    pace, found = minutes_per_turn(manifest, view), []
    for name, cells in _cells_by_skill(store, set(sheet.players)).items():
        samples = {c.players: _sample(place, c, columns, pace) for place, c in cells}
        if measures := compared(manifest, sheet, columns, samples):
            found.append(Fit(name, measures))
    return found if found and found[0].name == own_skill(manifest) else []


def _cells_by_skill(store: Store, counts: set[int]) -> dict[str, list[tuple[Store, CellInfo]]]:
    """Return the baseline cells of each skill that has played all these player counts."""
    own, baseline = own_skill(store.manifest), store.manifest.cells[0].variant
    skills: dict[str, dict[int, tuple[Store, CellInfo]]] = {own: {}}
    for place in filter(None, (store, store.side_runs.get(PANEL))):
        for cell in place.manifest.cells:
            rules = place.manifest.cells[cell.purpose.parent] if cell.purpose else cell
            is_wanted = rules.variant == baseline and cell.players in counts
            if (
                is_wanted
                and (not cell.purpose or cell.purpose.kind == SKILL)
                and place.parts_of(cell.matchup)
            ):
                name = cell.purpose.detail if cell.purpose else own
                skills.setdefault(name, {}).setdefault(cell.players, (place, cell))
    return {name: [*cells.values()] for name, cells in skills.items() if cells.keys() == counts}


def _sample(
    store: Store, cell: CellInfo, columns: Sequence[Noted], pace: float | None
) -> pd.DataFrame:
    """Sample one game of each deal, since the games of one deal are not independent."""
    seatings, frames = len(store.manifest.matchups[cell.matchup].seatings), []
    games = StoredGames(store, cell, ["seat", *(column.measure for column in columns)], pace)
    for frame in games:
        frames.append(frame[frame["game"] % seatings == frame["deal"] % seatings])
        if sum(map(len, frames)) >= _MOST_SIMULATED * cell.players:
            break
    rows = pd.concat(frames)[: _MOST_SIMULATED * cell.players]
    by_seat = {seat: own.reset_index() for seat, own in rows.groupby("seat")}
    seated = [(n, c) for n, c in enumerate(columns) if c.seat <= cell.players]
    return pd.DataFrame({n: by_seat[c.seat or 1][c.measure] for n, c in seated})


def compared(
    manifest: Manifest, sheet: Playtests, columns: Sequence[Noted], samples: Samples
) -> list[Compared]:
    """Compare each measure. A difference counts only if it is significant over all the tests."""
    rows = [
        (column, label, strata)
        for number, column in enumerate(columns)
        for label, strata in _strata(sheet, column, {n: s.get(number) for n, s in samples.items()})
    ]
    tests = sum(1 if _is_share(strata) else 2 for _, _, strata in rows)
    draws, rng = max(_FEWEST_DRAWS, _DRAWS_FOR_A_TEST * tests), np.random.default_rng(manifest.seed)
    return [
        _compared(manifest, column, label, strata, tested(strata, draws, rng), ALPHA / tests)
        for column, label, strata in rows
    ]


def _strata(
    sheet: Playtests, column: Noted, samples: Mapping[int, pd.Series | None]
) -> Iterator[tuple[str, list[Stratum]]]:
    """Yield a number's values, or for each label, 1 where a game has it and 0 where not."""
    pairs = []
    for players, sample in samples.items():
        own = zip(column.values, sheet.players, strict=True)
        real = np.array([value for value, count in own if count == players and value is not None])
        if len(real) and sample is not None and sample.notna().any():
            pairs.append((real, sample.dropna().to_numpy()))
    if not any(isinstance(value, str) for value in column.values):
        if pairs:
            yield "", [(real.astype(float), other.astype(float)) for real, other in pairs]
        return
    for label in sorted({str(value) for pair in pairs for values in pair for value in set(values)}):
        yield label, [((r == label).astype(float), (s == label).astype(float)) for r, s in pairs]


def _is_share(strata: Sequence[Stratum]) -> bool:
    return all(np.isin(values, (0, 1)).all() for stratum in strata for values in stratum)


def _compared(
    manifest: Manifest,
    column: Noted,
    label: str,
    strata: Sequence[Stratum],
    test: Tested,
    alpha: float,
) -> Compared:
    real = np.concatenate([own for own, _ in strata])
    weights = np.array([len(own) for own, _ in strata]) / len(real)
    mean = float(weights @ [simulated.mean() for _, simulated in strata])
    variance = float(weights @ [simulated.var() for _, simulated in strata])
    real_variance = float(weights @ [own.var() for own, _ in strata])
    spread = np.sqrt((variance + real_variance) / 2)
    difference = ""
    if test.level <= alpha:
        difference = "higher" if real.mean() > mean else "lower"
    elif test.spread <= alpha:
        difference = "more varied" if real_variance > variance else "less varied"
    flags = {"success", *(m.name for m in manifest.game.measures if m.kind == "flag")}
    share = bool(label) or column.measure in flags
    place = column.measure, label or str(column.seat or ""), manifest.cells[0].variant, 0
    games = sum(len(simulated) for _, simulated in strata)
    reach = critical.normal() * np.sqrt(weights**2 @ [s.var() / len(s) for _, s in strata])
    figure = _mean(real, share, place)
    simulated = replace(figure, estimate=mean, low=mean - reach, high=mean + reach, n=games)
    simulated = replace(simulated, sure_low=np.nan, sure_high=np.nan)
    distance = abs(real.mean() - mean) / spread if spread else 10.0 * (real.mean() != mean)
    return Compared(_title(manifest, column, label), figure, simulated, float(distance), difference)


def _mean(values: Floats, share: bool, place: tuple[str, str, str, int]) -> Fact:
    limits = (0 if values.min() >= 0 else -np.inf, np.inf)
    ratios = Ratios([""], values[:, None], np.ones((len(values), 1)), len(values), share, 1, limits)
    return fact_of(estimates_of(ratios, 1)[""], *place)


def _title(manifest: Manifest, column: Noted, label: str) -> str:
    described = {measure.name: measure.description for measure in manifest.game.measures}
    title = described.get(column.measure) or quantity_of(manifest, column.measure).title
    title = {"winner": "Winner", "end": "Ending"}.get(column.measure, title)
    if column.seat:
        title += f", seat {column.seat}"
    if column.measure == "winner" and label.isdigit():
        label = f"seat {label}"
    return f"{capital(title)}: {spaced(label)}" if label else capital(title)


def playtest_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each skill and measure."""
    columns = ["table", "metric", "of", "real", "low", "high", "n", "simulated", "difference"]
    rows = [
        (
            fit.name,
            m.real.metric,
            m.real.of,
            *figures(m.real).values(),
            m.simulated.estimate,
            m.difference,
        )
        for fit in fits(store, view)
        for m in fit.measures
    ]
    return pd.DataFrame(rows, columns=columns)
