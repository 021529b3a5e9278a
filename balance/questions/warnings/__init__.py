"""Does the game break at some player count, or in some variant?"""

from balance.questions import Question, later

QUESTION = Question(name="warnings", place=5, sections=later(__name__, "findings.sections"))
