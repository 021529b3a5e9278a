"""Figures and verdicts as people read them."""

import math
from collections.abc import Iterator, Sequence

from balance.benchmarking.editing import EDIT_TO_REPORT, RUN_TO_REPORT
from balance.benchmarking.figures import CALIBRATED, PER_DECISION, PER_GAME, Measurement
from balance.benchmarking.gate import Change, overall
from balance.benchmarking.startup import COMPILE, PEAK_MEMORY, WARM_START
from balance.sections import ReportTable, Section
from balance.words import NO_VALUE, listed, number

_COSTS = (COMPILE, WARM_START, PEAK_MEMORY)
_WAITS = (RUN_TO_REPORT, EDIT_TO_REPORT)


def figure_sections(figures: Sequence[Measurement]) -> Iterator[Section]:
    by_work: dict[str, dict[str, Measurement]] = {}
    for figure in figures:
        work, _, what = figure.name.rpartition(": ")
        by_work.setdefault(work, {})[what if what in _COSTS + _WAITS else figure.unit] = figure
    speeds = [
        _speed_row(work, own, by_work.get(f"{work.rpartition(', ')[0]}, 1 thread", {}))
        for work, own in by_work.items()
        if {PER_GAME, PER_DECISION, CALIBRATED} <= own.keys()
    ]
    if speeds:
        columns = ("Work", "Games/s", "Decisions/s", "× 1 thread", "Steps a game", "Checksum")
        yield Section("Speed", [ReportTable(columns, speeds)])
    costs = [
        (game, *(_cost(own.get(what)) for what in _COSTS), next(iter(own.values())).checksum)
        for game, own in by_work.items()
        if own.keys() & {*_COSTS}
    ]
    if costs:
        headings = ("Game", *(what.capitalize() for what in _COSTS), "Checksum")
        yield Section("Starting", [ReportTable(headings, costs)])
    waits = [
        (game, *(_cost(own.get(what)) for what in _WAITS))
        for game, own in by_work.items()
        if own.keys() & {*_WAITS}
    ]
    if waits:
        headings = ("A copy of", *(what.capitalize() for what in _WAITS))
        yield Section("Waiting for 2,000 games", [ReportTable(headings, waits)])


def change_section(changes: Sequence[Change]) -> Section:
    rows = [
        (c.name, _signed(c.slowdown), _interval(c), ": ".join(filter(None, (c.outcome, c.reason))))
        for c in changes
    ]
    return Section(
        "Calibrated time", [ReportTable(("Work", "Change", "Interval", "Verdict"), rows)]
    )


def conclusion(changes: Sequence[Change], limit: float) -> str:
    outcome, most = overall(changes), f"{100 * limit:g}%"
    if outcome == "within":
        return f"Nothing takes over {most} longer."
    own = [change for change in changes if change.outcome == outcome]
    if outcome == "slower":
        return f"Slower by over {most}: {'; '.join(change.name for change in own)}."
    if not changes:
        return "No verdict: the two benchmarks share no work."
    reasons = listed(list(dict.fromkeys(change.reason for change in own)))
    return f"No verdict on {len(own)} of {len(changes)} figures: {reasons}."


def _speed_row(
    work: str, own: dict[str, Measurement], alone: dict[str, Measurement]
) -> tuple[str, ...]:
    game, decision, steps = own[PER_GAME], own[PER_DECISION], own[CALIBRATED]
    is_shared = alone is not own and PER_GAME in alone
    return (
        work,
        _rounded(1e6 / game.value) + _noise(game),
        _rounded(1e9 / decision.value) + _noise(decision),
        number(alone[PER_GAME].value / game.value, 2) if is_shared else "",
        _rounded(steps.value) + _noise(steps),
        game.checksum,
    )


def _cost(figure: Measurement | None) -> str:
    return f"{_rounded(figure.value)} {figure.unit}{_noise(figure)}" if figure else NO_VALUE


def _rounded(value: float) -> str:
    """Round a figure to three digits."""
    decimals = 2 - math.floor(math.log10(value))
    return number(round(value, decimals), max(0, decimals))


def _noise(figure: Measurement) -> str:
    return "" if figure.spread is None else f" ±{100 * figure.noise:.1f}%"


def _signed(share: float) -> str:
    return f"{number(100 * share, 1, signed=True)}%"


def _interval(change: Change) -> str:
    known = math.isfinite(change.high)
    return f"{_signed(change.low)} to {_signed(change.high)}" if known else NO_VALUE
