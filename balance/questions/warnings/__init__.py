"""Is something so wrong with the game that its other figures mean little?"""

from balance.questions import Question, later

QUESTION = Question(name="warnings", place=5, sections=later(__name__, "findings.sections"))
