"""Which component is too strong or too weak, and what does a change to one of them do to it?"""

from balance.questions import Question, later

QUESTION = Question(
    name="components",
    place=55,
    tables={"components": later(__name__, "table.components_table")},
    sections=later(__name__, "sections.sections"),
)
