"""Does the game meet its targets?"""

from balance.questions import Question, later

QUESTION = Question(
    name="targets",
    place=50,
    verb="check",
    help="""Check that a study still meets its targets.

    Gives a verdict on each target in each cell. Without targets, the seat gap must be at most 0.04.
    """,
    tables={
        "verdicts": later(__name__, "analysis.verdict_table"),
        "ranking": later(__name__, "analysis.ranking_table"),
    },
    sections=later(__name__, "sections.sections"),
)
