"""How does a bot play that has taught itself these rules?"""

from balance.questions import ExtraFile, Flag, Question, later

QUESTION = Question(
    name="learning",
    place=15,
    verb="learn",
    has_headlines=True,
    title="What did a bot learn of {}?",
    help="""Train a bot for these rules, and show how it plays.

    One training covers all the study's cells, and its model is written to learned.npz. The same
    command goes on after an interruption.
    """,
    flags=(
        Flag("effort", float, "X", "Train so many times as long as usual.  [1]"),
        Flag("unadvised", bool, "", "Learn without the default bot's advice."),
        Flag("fresh", bool, "", "Start from nothing, not from the shipped model."),
        Flag("exploit", bool, "", "Train one seat to beat the study's bots, which stay fixed."),
    ),
    shows_tables=False,
    play=later(__name__, "flow.play"),
    extra_file=ExtraFile("learned.npz", "Model", later(__name__, "flow.model_content")),
    tables={
        "learning_curve": later(__name__, "analysis.curve_table"),
        "habits": later(__name__, "analysis.habits_table"),
    },
    returns_results=True,
    sections=later(__name__, "sections.sections"),
)
