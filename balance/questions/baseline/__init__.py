"""How does the game play as it stands: seats, bots, length, scores and endings?"""

from balance.questions import Question, later

QUESTION = Question(
    name="baseline",
    place=80,
    verb="run",
    help="""Play a study and write its report.

    STUDY is a study file, or just a game's name. The flags override the study. The same study
    again continues or extends its folder.
    """,
    shows_tables=False,
    returns_results=True,
    sections=later(__name__, "sections.sections"),
)
