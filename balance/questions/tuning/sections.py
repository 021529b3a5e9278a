"""The section on a tuning."""

from collections.abc import Iterator, Sequence

from balance.charts import Axis, Bars, Chart, Dots, Point, Series
from balance.questions.tuning.analysis import strengths, trade_offs, winner_of
from balance.runs.manifest import Manifest
from balance.runs.records import Candidate, Finalist, Tuning
from balance.runs.store import Store
from balance.sections import Block, Entry, Finding, Kind, Picture, ReportTable, Section
from balance.study.flags import flag_value
from balance.views import RunView
from balance.words import counted, sentence


def sections(store: Store, view: RunView) -> Iterator[Section]:
    """Yield the report's section on tuning, if the run tuned anything.

    For tuned rules it tells only of the search, since the decision judges the finalists.
    """
    manifest = store.manifest
    if not (tuning := manifest.tuning):
        return
    blocks, findings = list(_blocks(tuning)), list(_about_the_search(tuning))
    if tuning.bot:
        winner = winner_of(manifest, tuning, view)
        blocks.insert(1, _weights_table(manifest, tuning, winner, view))
        findings.insert(0, _about_weights(tuning, winner, view))
    yield Section("Tuning", blocks, findings)


def _about_weights(tuning: Tuning, winner: Finalist | None, view: RunView) -> Finding:
    gains = strengths(tuning, view)
    if not winner:
        brief = f"on fresh deals no fit is shown to be stronger than {tuning.bot}"
        facts = list(gains.values())
        return Finding(sentence(brief), Kind.SEARCH_RESULT, facts, "no gain", brief=brief)
    gain = gains[winner.name].in_unit("times")
    text, brief = (
        f"on fresh deals the fitted {tuning.bot} wins {times} a fair share against its old self"
        for times in (gain, f"{gain.estimate:.2f} times")
    )
    return Finding(sentence(text), Kind.SEARCH_RESULT, [gain], "stronger", brief=brief)


def _about_the_search(tuning: Tuning) -> Iterator[Finding]:
    for one, other in list(trade_offs(tuning.candidates))[:2]:
        yield Finding(f"Among the candidates, coming nearer to {one} cost {other}.", Kind.PROBLEM)
    if illegal := [candidate.illegal for candidate in tuning.candidates if candidate.illegal]:
        text = f"{len(illegal):,} of {len(tuning.candidates):,} candidates were illegal rules"
        yield Finding(
            f"{text} and were skipped; the first: {illegal[0].rstrip('.')}.",
            Kind.NO_PROBLEM,
        )


def _blocks(tuning: Tuning) -> Iterator[Block]:
    if not tuning.candidates:
        yield f"Nothing was searched, as {tuning.stopped}."
        return
    played = [candidate for candidate in tuning.candidates if candidate.loss is not None]
    yield (
        f"The search tried {counted(len(tuning.candidates), 'candidate')} on shared deals, "
        f"and ended as {tuning.stopped}. The best of many looks better than it is, so every figure "
        "in this report comes from fresh deals, but for the search's pictures here. The result "
        "is the study file tuned.toml."
    )
    if tuning.importances and (tuning.bot or tuning.is_by_undoing):
        caption = "How much each weight set the best candidates apart from the rest, in the search."
        if not tuning.bot:
            caption = (
                "What each change does for the search's best candidate: what is lost when it alone "
                "is undone, as a share of all such losses."
            )
        yield Picture("importance", caption, _importance_chart(tuning.importances))
    if played and not tuning.bot:
        pair = next(trade_offs(played), None)
        caption = "The search's candidates; larger dots got more games. Lower left is better."
        yield Picture("trade-off", caption, _trade_off_chart(played, pair))


def _weights_table(
    manifest: Manifest, tuning: Tuning, winner: Finalist | None, view: RunView
) -> ReportTable:
    usual, gains = manifest.bots[tuning.bot or ""].weights, strengths(tuning, view)
    names = list(tuning.finalists[0].settings) if tuning.finalists else []
    rows: list[list[Entry]] = [["Times a fair share", 1, *gains.values()]]
    rows += [
        [n, f"{usual[n]:g}", *(flag_value(f.settings[n]) for f in tuning.finalists)] for n in names
    ]
    heads = [
        f"Fit {n}, chosen" if f == winner else f"Fit {n}" for n, f in enumerate(tuning.finalists, 1)
    ]
    return ReportTable(["Weight", "Before", *heads], rows)


def _importance_chart(importances: dict[str, float]) -> Chart:
    series = Series([Point(place, share) for place, share in enumerate(importances.values())])
    places, values = Axis(names=list(importances)), Axis("Importance", "percent")
    return Chart([Bars([series], places, values, in_rows=True)])


def _trade_off_chart(candidates: Sequence[Candidate], pair: tuple[str, str] | None) -> Chart:
    """Chart two targets that conflict, or else all targets against the size of the change."""
    if pair:
        x, y = ([candidate.misses.get(name, 0) for candidate in candidates] for name in pair)
        across, up = (f"{name}: beyond its limit" for name in pair)
    else:
        x, y = [c.distance for c in candidates], [sum(c.misses.values()) for c in candidates]
        across, up = "Size of the change (share of the ranges)", "Beyond the limits, in all"
    most = max(candidate.games for candidate in candidates)
    points = [Point(x[n], y[n], size=0.4 + 1.8 * c.games / most) for n, c in enumerate(candidates)]
    return Chart([Dots([Series(points)], Axis(across, "percent"), Axis(up, "percent"))])
