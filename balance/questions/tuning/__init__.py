"""Which rules meet the targets, or which weights suit a bot?"""

from balance.questions import ExtraFile, Flag, Question, later

QUESTION = Question(
    name="tuning",
    place=10,
    verb="tune",
    title="What should change in {}?",
    help="""Search for rules that meet the targets, or fit a bot.

    Tries the study's [search] ranges, confirms the best few on fresh deals, and writes the result
    to tuned.toml. Without [targets] it mends the scorecard's problems, and without [search] it
    tries the game's levers. The same command goes on after an interruption, or with more trials.
    """,
    flags=(
        Flag("bot", str, "NAME", "Fit this bot's weights instead of the rules."),
        Flag("most_changes", int, "N", "Change at most so many parameters at once."),
        Flag("trials", int, "N", "Candidates to try.  [60; 240 for a bot]"),
        Flag("seconds", float, "S", "Time to search for."),
    ),
    play=later(__name__, "flow.play"),
    extra_file=ExtraFile("tuned.toml", "Tuned study", later(__name__, "winner.tuned_file")),
    described_kinds=("fitted",),
    tables={
        "tuned": later(__name__, "analysis.tuned_settings"),
        "trials": later(__name__, "analysis.candidates_table"),
    },
    returns_results=True,
    sections=later(__name__, "sections.sections"),
)
