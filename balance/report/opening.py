"""The answer: what the command itself asked about, and then the decision."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import named_quantities
from balance.decision.choosing import Decision
from balance.decision.phrases import amount
from balance.decision.wording import statements
from balance.questions import by_verb
from balance.runs.manifest import Manifest
from balance.sections import Finding, Kind
from balance.views import RunView
from balance.words import listed, sentence, spelled

_MOST_HEADLINES = 2


def headlines(manifest: Manifest, decision: Decision, ranked: Sequence[Finding]) -> list[Finding]:
    """Return the findings that answer a question which no goal covers, such as a tournament's.

    They describe, and judge no goal. A study's variants have them unless it has targets.
    """
    question = by_verb().get(manifest.verb)
    asked = question.name if question and question.has_headlines else ""
    if manifest.tuning and manifest.tuning.bot:
        asked = "tuning"
    elif decision.weighed and not (asked or manifest.targets or manifest.is_a_search):
        is_answered = (
            decision.suggested and decision.chosen and not decision.chosen.option.is_remedy
        )
        asked = "" if is_answered else "sweep"
    found = [f for f in ranked if f.question == asked and f.brief and not f.is_too_wide]
    if asked == "sweep":
        found = [f for f in found if f.importance >= Kind.PLAIN_ANSWER]
    return list({finding.brief: finding for finding in found}.values())[:_MOST_HEADLINES]


def answer_of(
    manifest: Manifest, view: RunView, decision: Decision, leads: Sequence[Finding]
) -> list[str]:
    said = statements(decision)
    opening = [sentence(_joined(leads))] if leads else []
    if not leads:
        stated = {row.figure.metric for statement in said for row in statement.rows}
        opening = list(_focus(manifest, view, decision, stated))
    if leads and leads[0].question != "sweep":  # the decision is only an aside to such a question
        said = [statement for statement in said if statement.kind in ("missed", "random")][:1]
    return [*opening, *(statement.text for statement in said)]


def _joined(findings: Sequence[Finding]) -> str:
    first, *others = findings
    text = first.brief
    for finding in others:
        if finding.subject and finding.subject == first.subject:
            text += f", and {finding.brief.removeprefix(finding.subject)}"
        else:
            text += f"; {finding.brief}"
    return text


def _focus(
    manifest: Manifest, view: RunView, decision: Decision, stated: set[str]
) -> Iterator[str]:
    """State the first figure of the focus that is no goal, at each player count."""
    goals = {goal.name.partition(".")[0] for goal in decision.table.goals} | stated
    for named in named_quantities(manifest, view.main)[: len(manifest.focus)]:
        if len(named) == 1 and named[0].metric not in goals and named[0].level(view.main).n:
            levels = {cell.players: amount(named[0].level(cell)) for cell in view.baselines}
            by_count = [f"{level} with {spelled(n)}" for n, level in levels.items()]
            told = f"{listed(by_count)} players" if len(levels) > 1 else levels[view.main.players]
            yield sentence(f"{named[0].phrase} is {told}")
            return
