"""The section that sets real games beside the simulated ones."""

from collections.abc import Iterator, Sequence

from balance.analysis.minutes import minutes_per_turn
from balance.questions.playtests.analysis import Compared, Fit, fits
from balance.questions.playtests.choices import nearest_skill
from balance.runs.store import Store
from balance.sections import Block, Finding, Kind, ReportTable, Section
from balance.views import RunView
from balance.words import (
    NO_VALUE,
    counted,
    few_of,
    listed,
    quoted_title,
    rounded,
    sentence,
    spelled,
)

_MOST_TOLD = 2
_FEW_GAMES = 100


def sections(store: Store, view: RunView) -> Iterator[Section]:
    if not (sheet := store.manifest.playtests):
        return
    found, games = fits(store, view), counted(len(sheet.players), "real game")
    blocks: list[Block] = []
    if found:
        rows = [
            [m.title, m.difference or NO_VALUE, m.real, m.real.n, m.simulated]
            for m in found[0].measures
        ]
        blocks += [
            f"The {games} of {sheet.file} beside the baseline's. A measure differs only if "
            "simulated games would rarely stray as far, allowing for the number of measures.",
            ReportTable(["Measure", "The real ones are", "Real", "Games", "Simulated"], rows, 2),
            *_skills_table(found),
        ]
    if not store.manifest.minutes_per_turn and (pace := minutes_per_turn(store.manifest, view)):
        blocks.append(
            f"A real turn took {rounded(pace)} minutes. This report's minutes rest on that."
        )
    findings = [_verdict(found[0], games), *_nearest(found)] if found else []
    if nearest := nearest_skill(sheet.likenesses):
        findings.append(Finding(str(nearest), Kind.PLAIN_ANSWER, [], " or ".join(nearest.skills)))
    yield Section("Playtests", blocks or [f"Nothing in {sheet.file} can be compared."], findings)


def _skills_table(found: Sequence[Fit]) -> Iterator[Block]:
    if len(found) > 1:
        rows = [
            [
                fit.name,
                few_of([m.title for m in fit.differences], 3) or NO_VALUE,
                f"{fit.distance:.2f}",
            ]
            for fit in sorted(found, key=lambda fit: fit.distance)
        ]
        yield "A distance is in standard deviations of one game, over all the sheet's columns."
        yield ReportTable(["Skill, the nearest first", "Differs in", "Distance"], rows, 2)


def _name(measure: Compared) -> str:
    return quoted_title(measure.title)


def _verdict(fit: Fit, games: str) -> Finding:
    if told := fit.differences[:_MOST_TOLD]:
        lead = f"the simulation could hardly have produced the {games}"
        parts = [f"{_name(m)} is {m.difference}, at {m.real} against {m.simulated}" for m in told]
        return Finding(
            sentence(f"{lead}: {'; '.join(parts)}"),
            Kind.PLAIN_ANSWER,
            [fact for measure in told for fact in (measure.real, measure.simulated)],
            "different",
            brief=f"{lead}, above all in {_name(told[0])}",
        )
    real = max(fit.measures, key=lambda measure: measure.real.metric == "rounds")
    text = brief = f"the simulation could have produced the {games}"
    if real.real.n < _FEW_GAMES:
        brief += ", though so few show only large differences"
        text += f". So few show only large differences: {_name(real)} is known only as {real.real}"
        text += f", beside a simulated {real.simulated}"
    return Finding(
        sentence(text), Kind.PLAIN_ANSWER, [real.real, real.simulated], "consistent", brief=brief
    )


def _nearest(found: Sequence[Fit]) -> Iterator[Finding]:
    if len(found) < 2:
        return
    nearest, *others = sorted(found, key=lambda fit: fit.distance)
    text = f"Of {spelled(len(found))} skills, {nearest.name} play is nearest to the real games"
    if nearest.differences:
        names = [_name(measure) for measure in nearest.differences[:_MOST_TOLD]]
        text += f", but it differs too, in {listed(names)}"
    if possible := [fit.name for fit in others if not fit.differences]:
        text += f". They do not rule out {few_of(possible)}"
    yield Finding(f"{text}.", Kind.PLAIN_ANSWER, [nearest.measures[0].simulated], nearest.name)
