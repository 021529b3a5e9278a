"""Is one role, such as a faction or a character, too strong? Who beats whom?"""

from balance.questions import Question, later

QUESTION = Question(name="roles", place=17, sections=later(__name__, "sections.sections"))
