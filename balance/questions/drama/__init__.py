"""How early is a game decided? Does the leader run away, and how close are the games?"""

from balance.questions import Question, later

QUESTION = Question(
    name="drama",
    place=90,
    verb="drama",
    has_headlines=True,
    title="Does the leader run away in {}?",
    help="Show how early games are decided, and their leads, comebacks and margins.",
    needs_rollouts=True,
    tables={"drama": later(__name__, "analysis.drama_table")},
    sections=later(__name__, "sections.sections"),
)
