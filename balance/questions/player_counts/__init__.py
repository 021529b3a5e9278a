"""How does a figure differ between player counts?"""

from balance.questions import Question, later

QUESTION = Question(
    name="player counts",
    place=75,
    tables={"by_players": later(__name__, "analysis.by_players_table")},
    sections=later(__name__, "sections.sections"),
)
