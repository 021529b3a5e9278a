"""A report's opening: the answer in at most three sentences, and the scorecard."""

from collections.abc import Sequence

from balance.analysis.grades import GRAVITY
from balance.analysis.labels import parameter_label
from balance.runs.manifest import Manifest
from balance.sections import DIFFICULTY, LEAD, LENGTH, SEATS, TOPICS, Finding, Kind, PanelCheck
from balance.views import RunView
from balance.words import listed, sentence, spelled

_MOST_LEADS = 2
_TOPICS_IN_A_SENTENCE = {topic: f"the {topic.lower()}" for topic in TOPICS} | {SEATS: "the seats"}


def gravity(finding: Finding) -> tuple[int, bool, float, float]:
    depends = bool(finding.panel and finding.panel.against)
    return (
        GRAVITY[finding.grade],
        depends and finding.grade == "undecided",
        finding.importance,
        finding.size,
    )


def scorecard_of(ranked: Sequence[Finding]) -> list[Finding]:
    """For each topic that the run can speak of, its gravest finding."""
    by_topic = ([finding for finding in ranked if finding.topic == topic] for topic in TOPICS)
    return [max(findings, key=gravity) for findings in by_topic if findings]


def leads_of(ranked: Sequence[Finding]) -> list[Finding]:
    """The findings that the answer is made of.

    They are those that answer the study's question. If it asks none, they are the scorecard's
    problems, or else its fairness and its length.
    """
    asked = [
        finding
        for finding in ranked
        if finding.importance >= Kind.OFTEN_NO_WINNER and not finding.is_minor_warning
    ]
    told = list({f.brief: f for f in asked if f.brief}.values())[:_MOST_LEADS]
    if told:
        advising = [finding for finding in asked if finding.advice and not finding.brief]
        return [*told, *advising[:1]]
    scorecard = scorecard_of(ranked)
    if problems := [finding for finding in scorecard if finding.grade == "a problem"]:
        return sorted(problems, key=lambda f: (f.is_warning, f.rank))[:_MOST_LEADS]
    return [finding for finding in scorecard if finding.topic in (SEATS, DIFFICULTY, LENGTH)]


def answer_of(manifest: Manifest, view: RunView, ranked: Sequence[Finding]) -> list[str]:
    """The verdict, what we suggest, and how far that can be trusted."""
    leads = leads_of(ranked)
    if not leads:
        return []
    verdict = _joined([finding for finding in leads if finding.brief])
    grave = [finding for finding in leads if finding.is_warning and not finding.is_minor_warning]
    choices = [*grave, *(finding for finding in leads if not finding.brief), *leads]
    advice = next((finding.advice for finding in choices if finding.advice), "")
    if leads[0].importance < LEAD or leads[0].is_minor_warning:
        verdict, advice = _on_the_scorecard(scorecard_of(ranked), verdict, advice)
    if any(finding.brief and finding.panel and finding.panel.against for finding in leads):
        bots = manifest.line_up
        verdict = f"as {listed(bots)} {'play' if bots[1:] else 'plays'} it, {verdict}"
    sentences = [sentence(verdict), advice, _trust(manifest, view, leads) if view.cells else ""]
    return list(filter(None, sentences))


def _joined(findings: Sequence[Finding]) -> str:
    first, *others = findings
    text = first.brief
    for finding in others:
        if finding.subject and finding.subject == first.subject:
            text += f", and {finding.brief.removeprefix(finding.subject)}"
        else:
            text += f"; {finding.brief}"
    return text


def _on_the_scorecard(scorecard: Sequence[Finding], told: str, advice: str) -> tuple[str, str]:
    grades = [finding.grade for finding in scorecard]
    if problems := grades.count("a problem"):
        lead = "one problem" if problems == 1 else f"{spelled(problems)} problems"
        lead += ", above all" if problems > _MOST_LEADS else ""
        return f"we find {lead}: {told}", advice
    if grades and set(grades) == {"fine"}:
        return f"we find no problem: {told}", advice or "Nothing here calls for a change."
    doubts = [
        f"{lead} {listed([_TOPICS_IN_A_SENTENCE[f.topic] for f in rows], 'or')}"
        for grade, lead in (("undecided", "cannot tell about"), ("not tested", "did not test"))
        if (rows := [finding for finding in scorecard if finding.grade == grade])
    ]
    return (
        f"{told}; but we {', and '.join(doubts)}" if doubts else told,
        advice or "Change nothing yet.",
    )


def _trust(manifest: Manifest, view: RunView, leads: Sequence[Finding]) -> str:
    checks = [finding.panel for finding in leads if finding.panel]
    text = _with_other_players(checks) if checks else _unchecked(manifest, view)
    assumed = [
        parameter_label(manifest, parameter.name)
        for parameter in manifest.game.parameters
        if parameter.provenance == "assumed"
        and _is_shipped(manifest.cells[0].parameters[parameter.name])
    ]
    if assumed:
        text += f"; and we had to reconstruct the {listed(assumed)}"
    return f"{text}."


def _is_shipped(value: object) -> bool:
    return isinstance(value, dict) and bool(value["built_in"])


def _with_other_players(checks: Sequence[PanelCheck]) -> str:
    if failed := [check for check in checks if check.against]:
        return f"{'This' if len(failed) == len(checks) else 'Part of this'} {failed[0].brief}"
    kinds = f"{spelled(min(len(check.figures) for check in checks))} kinds of player"
    if all(check.status == "holds" for check in checks):
        return f"This holds for all {kinds} that we tried"
    return f"None of the {kinds} that we tried is shown to contradict this"


def _unchecked(manifest: Manifest, view: RunView) -> str:
    bots = listed(manifest.line_up)
    if manifest.line_up == ["random"]:
        return "Every seat moved at random, so this may say little about real play"
    if view.added:
        return "This is a finding about these bots, and people may play otherwise"
    return f"This is a finding about {bots}, and was not checked with other kinds of player"
