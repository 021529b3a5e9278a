"""Who does well, where that is not one seat against the others: the table, a team, or a payoff."""

from balance.questions import Question, later

QUESTION = Question(name="outcome", place=15, sections=later(__name__, "sections.sections"))
