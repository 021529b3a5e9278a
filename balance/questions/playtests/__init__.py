"""Could the simulation have produced the real games? Which skill is nearest to them?"""

from balance.questions import Question, later

QUESTION = Question(
    name="playtests",
    place=55,
    tables={"playtests": later(__name__, "analysis.playtest_table")},
    sections=later(__name__, "sections.sections"),
)
