"""How much of the game is luck, and how much skill?"""

from balance.questions import Flag, Question, later

QUESTION = Question(
    name="luck",
    place=40,
    verb="luck",
    has_headlines=True,
    title="How much of {} is luck?",
    help="""Weigh luck against skill.

    Plays a ladder from the search bot down to ever noisier ones, and repeats deals to find how
    much they decide.
    """,
    flags=(Flag("budgets", list, "100,400", "Of the search bot in the ladder, or 'none'."),),
    cells=later(__name__, "cells.ladder_and_repeats"),
    needs_rollouts=True,
    described_kinds=("ladder",),
    tables={"luck": later(__name__, "analysis.luck_tables")},
    sections=later(__name__, "sections.sections"),
)
