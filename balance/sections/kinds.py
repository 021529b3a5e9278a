"""The one table that ranks the findings of a report's appendix."""

from enum import Enum, unique

# The bands of importance. A plugin's finding may give one of these in place of a kind.
DOUBT = 100  # The run itself cannot be trusted.
LEAD = 92  # From here up, a finding answers what the study asks.
WARNING = 91
VERDICT = 80
EFFECT = 60
OVERVIEW = 40
DETAIL = 20


@unique
class Kind(float, Enum):
    """The kinds of finding, in the order in which a report shows them.

    A kind's value is its findings' `importance`. Within a kind, the finding with the larger `size`
    comes first, and findings of equal size keep the order of the report's sections.
    """

    # Doubts about the run
    PARTIAL_RUN = 101  # Some of the planned games are missing.
    BROKEN_GAME = DOUBT  # All scores are equal, games stall, or a flagged measure has occurred.
    SHAKY_RUN = 97  # The precision was not reached, or the game's data has a fault.

    # Answers to what the command or the study asks
    SEARCH_RESULT = 96.5  # What `tune` or `price` found.
    MAIN_ANSWER = 96  # Such as the strongest bot of a tournament.
    SECOND_ANSWER = 95  # Such as a cycle among those bots.
    FURTHER_ANSWER = 94  # Such as what random moves cost a bot.
    FOCUS = 93  # A measure that the study names as its focus.
    MAIN_EFFECT = 92.5  # The measure that the variants move most.
    PLAIN_ANSWER = LEAD  # How mixed bots or real games compare, or that nothing moves.

    # What nobody asked about
    MINOR_FAULT = WARNING  # An ending or a move never occurs, or a variant breaks the game.
    PROBLEM = 85  # Seats, roles or components are unequal, or games are decided early.
    NO_PROBLEM = VERDICT  # Such a check found nothing, or is undecided.
    SIDE_EFFECT = EFFECT  # What else a variant moves, or what shapes a game's play.
    DESCRIPTION = OVERVIEW  # The game's length or endings, or a game's own summary.

    # Details
    NOTABLE_DETAIL = 21  # A detail that compares parts of the game.
    PLAIN_DETAIL = DETAIL  # Any other detail.
    FOOTNOTE = 19  # A check of the game's data that found nothing.
