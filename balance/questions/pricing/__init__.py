"""What should each card cost?"""

from balance.questions import ExtraFile, Flag, Question, later

QUESTION = Question(
    name="pricing",
    place=12,
    verb="price",
    title="Which values even out the components of {}?",
    help="""Find values for a table's column that even out its rows' effects on winning.

    Confirms them on fresh deals, and writes priced/ with the changed table and a study that plays
    it. The same command goes on after an interruption.
    """,
    flags=(
        Flag("table", str, "NAME", "The table, such as cards."),
        Flag("column", str, "NAME", "Its column of numbers, such as cost."),
        Flag("fixed", list, "ROWS", "Rows that keep their values."),
        Flag("only", list, "ROWS", "Change no other rows."),
        Flag("keep_total", bool, "", "Keep the column's total as it is."),
    ),
    play=later(__name__, "flow.play"),
    extra_file=ExtraFile(
        "priced/study.toml", "Priced study", later(__name__, "files.priced_files")
    ),
    tables={"prices": later(__name__, "analysis.prices_table")},
    returns_results=True,
    sections=later(__name__, "sections.sections"),
)
