"""The one table that ranks findings."""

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
    BROKEN_GAME = DOUBT  # All scores are equal, or many games never finish.
    FAULTY_GAMES = 99.5  # Games stall, or a measure that the game flags has occurred.

    # Answers to what the study asks
    LEARNED_STRENGTH = 99  # How strong a trained bot is.
    LEARNED_HABITS = 98  # Where a trained bot plays unlike a scripted one.
    COMPONENT_ASKED = 97.5  # `ablate` shows a component to be too strong or too weak.
    SHAKY_RUN = 97  # The precision was not reached, or the game's data has a fault.
    SEARCH_RESULT = 96.2  # What `tune` or `price` suggests.
    HELPFUL_BAN = 96.1  # A bot wins more when a kind of move is banned.
    LUCK = 96  # How much the set-up and the position at halfway settle.
    UNMENDED_PRICE = 95.6  # No price brings a component within the tolerance.
    VITAL_COMPONENT = 95.5  # A seat hardly wins without a component.
    TOURNAMENT = 95.3  # Which bot is the strongest.
    IDLE_MOVE = 95.2  # A seat does as well without a kind of move.
    SKILL = 95.1  # Thinking ahead pays.
    CHOICE_BY_TARGETS = 95  # Which variant meets the targets best.
    MISSED_COMPONENT = 94.6  # A seat wins less without a component.
    DECIDED_EARLY_ASKED = 94.5  # `drama` shows that games are decided early.
    PAIR = 94.4  # Two components are worth more or less together than apart.
    BOT_CYCLE = 94.3  # Bots beat each other in a circle.
    COSTLY_BAN = 94.2  # A seat wins less when a kind of move is banned.
    MISTAKES = 94.1  # What random moves cost a bot.
    TARGETS = 94  # How the present rules fare, where the targets are the question.
    FOCUS = 93.9  # A measure that the study names as its focus.
    RUNAWAY_ASKED = 93.8  # `drama` shows that an early leader runs away.
    SUSPENSE_ASKED = 93.5  # `drama` does not show that games are decided early.
    NO_COSTLY_BAN = 93  # No ban on a kind of move is shown to cost wins.
    BAN_BESIDE_FOCUS = 92.9  # Any answer about bans, where the study has a focus.
    MAIN_EFFECT = 92.5  # The measure that the variants move most.
    CHANGED_ROW = 92.3  # The variants move the figures of a component that they change.
    PLAYTESTS = 92.2  # Whether the simulation could have produced the real games.
    SLIGHT_MAIN_EFFECT = 92.1  # The measure that the variants move most, if it moves little.
    PLAIN_ANSWER = LEAD  # How mixed bots, dealt teams or payoffs compare, or that nothing moves.

    # Warnings, and what else the opening may need
    CHOICE = 91.6  # Which variants to avoid, in a study without targets.
    OFTEN_NO_WINNER = 91.5  # Many games end with every seat out.
    COMPONENT_FIRST = 91.2  # A component is the study's largest imbalance.
    MINOR_FAULT = WARNING  # One ending crowds out the others, or a variant breaks the game.
    UNUSED_MOVE = 90.9  # No seat ever makes a kind of move.
    UNUSED_COMPONENT = 90.8  # The bots never take a component.

    # Verdicts
    OUTCOME = 90.1  # How often the table or each team wins.
    TARGETS_BESIDE_VARIANTS = 90  # How the present rules fare, where variants are the question.
    HUGE_EFFECT = 89.9  # The variants transform a further measure.
    TRADE_OFF = 89.4  # Two targets conflict in a search.
    UNEQUAL_ROLES = 89.3  # One role is stronger than another.
    NO_MISSED_COMPONENT = 89.2  # No ban on a component is shown to cost much.
    NEAREST_PLAYER = 89.1  # Which kind of player is nearest to the real games.
    IDLE_VARIANT = 89  # A variant has the baseline's rules, or its very games.
    ILLEGAL_CANDIDATES = 88.2  # A search skipped rules that cannot be played.
    ROLE_CYCLE = 88.1  # Roles beat each other in a circle.
    ROBUSTNESS = 88  # How many findings hold with every sensible bot.
    NOT_ROBUST = 87  # A finding fails with another bot.
    LARGE_EFFECT = 85  # The variants move a further measure a lot.
    FIXED_ROLES = 83  # Roles keep their seats, so they cannot be judged.
    UNMOVED_ROW = 82.1  # The variants do not move the figures of a component that they change.
    NO_WINNER = 82  # A few games end with every seat out.
    UNFAIR_SEATS = 81  # The seat gap is outside the tolerance.
    COMPONENT = 80.5  # A component is too strong or too weak, beside a larger matter.
    MEDIUM_EFFECT = 80.2  # The variants clearly move a further measure.
    SEATS = VERDICT  # The seat gap is within the tolerance, or undecided.
    LEADS_ASKED = 79.9  # `drama` tells how often the leader at halfway wins.
    CHECK = 79.5  # Whether `check` passed.
    CHECK_DEPENDS = 79.4  # A verdict of `check` depends on who plays.
    ROLES = 79.1  # No role is shown to be too strong.
    PRECISION = 79  # The run reached the precision that was asked for.
    SMALL_EFFECT = 77  # The variants move a further measure a little.

    # Effects
    DECIDED_EARLY = 71  # Games are decided early.
    RUNAWAY = 70  # An early leader runs away.
    VARIANT_SEATS = 65.1  # Which variants have fair seats.
    GAME_EFFECT = 65  # A game's own finding on what shapes its play.
    ALWAYS_TAKEN = 62  # The bots take a component whenever they can.
    NEVER_AFFORDED = 61  # No seat is ever offered a component that has a cost.
    VARIANT = 60.5  # What a named variant changes.
    UNMOVED_VARIANT = EFFECT  # A named variant is not shown to change anything.

    # The overview
    DEPENDS_ON_PLAYERS = 45  # A figure differs with other kinds of player.
    TARGET_TOPIC = 41  # The target behind a row of the scorecard.
    COMPONENTS_FINE = 40.5  # No component is shown to be too strong or too weak.
    DESCRIPTION = OVERVIEW  # The game's length, or a topic that cannot be graded.
    ENDINGS = 39.1  # How games end, where several endings occur.
    GAME_OVERVIEW = 39  # A game's own summary of its play.
    SUSPENSE = 38.1  # Games are not shown to be decided early.
    GAME_BACKGROUND = 38  # A game's own summary of a lesser part of its play.
    COMPONENTS_UNTESTED = 35  # No experiment has measured the components.

    # Details
    LEADS = 25  # How often the leader at halfway wins.
    GAME_ODDS = 23  # A game's own finding on its dice or cards.
    STRIKING_DETAIL = 22  # A detail that may call for a change.
    NOTABLE_DETAIL = 21  # A detail that compares parts of the game.
    PLAIN_DETAIL = DETAIL  # Any other detail.
    FOOTNOTE = 19  # A check that found nothing.
