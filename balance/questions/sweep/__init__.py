"""What do the study's variants and swept values change? The study makes their cells."""

from balance.questions import Question, later

QUESTION = Question(
    name="sweep",
    place=60,
    sections=later(__name__, "sections.sections"),
)
