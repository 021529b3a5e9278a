"""Which moves, and which dealt components, matter?"""

from balance.questions import Question, later

QUESTION = Question(
    name="ablation",
    place=30,
    verb="ablate",
    title="What matters in {}?",
    help="""Find which moves and dealt components matter.

    One seat is banned from one kind of move at a time, and what is dealt at random is ranked by
    its true effect.
    """,
    cells=later(__name__, "cells.bans"),
    described_kinds=("ban", "control"),
    tables={"ablation": later(__name__, "analysis.ablation_tables")},
    sections=later(__name__, "sections.sections"),
)
