"""Does one strategy dominate?"""

from balance.questions import Question, later

QUESTION = Question(
    name="tournament",
    place=20,
    verb="tournament",
    has_headlines=True,
    title="Does one strategy dominate {}?",
    help="""Play every bot against every other.

    With three or more players, each also plays alone among each other. Name several bots to limit
    the entrants; the number of games is per match.
    """,
    cells=later(__name__, "cells.matches"),
    entrants=later(__name__, "analysis.entrants"),
    tables={"tournament": later(__name__, "analysis.tournament_tables")},
    sections=later(__name__, "sections.sections"),
)
