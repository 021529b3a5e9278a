"""Do the findings hold with other bots?"""

from balance.questions import Question, later

QUESTION = Question(
    name="robustness",
    place=70,
    study_key="robust",
    cells=later(__name__, "cells.self_play"),
    tables={"robustness": later(__name__, "analysis.robustness_table")},
    sections=later(__name__, "sections.sections"),
)
