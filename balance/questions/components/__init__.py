"""Which cards are taken, and what does a change to one of them do to it?"""

from balance.questions import Question, later

QUESTION = Question(name="components", place=55, sections=later(__name__, "sections.sections"))
