"""Which moves and components matter? Can you win without it?"""

from balance.questions import Question, later

QUESTION = Question(
    name="ablation",
    place=30,
    verb="ablate",
    has_headlines=True,
    title="What matters in {}?",
    help="""Find which moves and components matter.

    One seat is banned from each kind of move and from each component in turn. It also names the
    pairs of components that are worth more or less together than apart.
    """,
    play=later(__name__, "flow.play"),
    cells=later(__name__, "cells.bans"),
    described_kinds=("ban", "control"),
    tables={
        "ablation": later(__name__, "analysis.ablation_tables"),
        "without": later(__name__, "analysis.without_table"),
        "pairs": later(__name__, "analysis.pairs_table"),
    },
    sections=later(__name__, "sections.sections"),
)
