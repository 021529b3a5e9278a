"""The planner's weights and working memory.

It reckons in lots. A lot is what one hut pays for a good that it lacks: a card, or its price.
"""

from balance.engine import Array, Bot, Mind, field, ints, may, weight
from balance.engine.bits import Word
from balance.games.taschkent.records import (
    CARDS,
    DIE_FACES,
    GOODS,
    LONGEST_CYCLE,
    MAX_PLAYERS,
    MAX_POSTS,
    MAX_REGIONS,
    PLAY_MONEY,
    SUITS,
    Rules,
)
from balance.games.taschkent.rules import roll_needed


class PlannerWeights(Bot):
    thrift: float = weight(0.8, "Lots that the price of one hut is worth", low=0, high=3)
    worry: float = weight(0.4, "How much dearer money is when it is poorest", low=0, high=1)
    contest: float = weight(0.8, "Demand lost to a sale by an earlier seat", low=0, high=2)
    late_contest: float = weight(0.3, "Demand lost to a sale by a later seat", low=0, high=2)
    stock: float = weight(0.45, "Share of its best sale that a spare good is worth", low=0, high=1)
    foresight: float = weight(
        0.5, "Share of its best sale that an idle post is worth", low=0, high=1
    )
    glut: float = weight(0.4, "How fast further spare goods or posts lose worth", low=0, high=3)
    post_appeal: float = weight(0.7, "Lots that a first post in hand is worth", low=0, high=3)
    post_thrift: float = weight(0.4, "Share of that worth charged for placing one", low=0, high=1)
    stone_appeal: float = weight(0.2, "Lots that the start stone adds to a sale", low=0, high=2)
    card_appeal: float = weight(0.7, "Lots that an action card is worth", low=0, high=3)
    card_patience: float = weight(0.3, "Lots below which it saves an action card", low=0, high=3)
    hut_appeal: float = weight(0.5, "Lots that a new hut brings later on", low=-2, high=3)
    hut_patience: float = weight(0.8, "Lots that its own hut is worth unbuilt", low=0, high=4)
    envy: float = weight(0.3, "Lots that a hut loses for each rival post there", low=0, high=2)
    link_appeal: float = weight(1.0, "Trust in the gain from a trade link", low=0, high=3)
    keep_appeal: float = weight(
        0.7, "Lots that saving the action for a post is worth", low=-2, high=4
    )
    patience: float = weight(0.4, "Share of the best demand that it holds out for", low=0, high=1.5)
    pace: float = weight(0.35, "Takings from one supply that it expects per turn", low=0, high=2)
    haste: float = weight(1.0, "Lots for ending the game when ahead", low=0, high=20)
    caution: float = weight(1.0, "Lots against ending the game when behind", low=0, high=20)
    appetite: float = weight(0.3, "Rise in its chances with each card", low=0, high=3)
    cushion: float = weight(0.0, "Tugrik that it wants to have over its rivals", low=-20, high=40)
    reserve: float = weight(4.0, "Tugrik that it wants for the next cycle", low=0, high=20)
    doubt: float = weight(
        6.0, "Tugrik by which the race may turn in later cycles", low=0.5, high=40
    )
    rival_cash: float = weight(0.6, "Share of sales that rivals take as money", low=0, high=1.5)
    own_cash: float = weight(0.7, "Share of its later sales it counts on as money", low=0, high=1.5)

    rounds_to_come: Array = field("f8", LONGEST_CYCLE + 1)  # in a cycle, on average, after a round
    card_points: float  # of a trade card in the best sort of set
    playable_cards: float  # the share of the action cards that it is not banned from


class PlannerMind(Mind):
    """`taste` lasts for the game, the next block for a turn, and the rest for one decision."""

    has_taste: bool
    taste: Array = field("f8", MAX_REGIONS, GOODS)  # trifles drawn by lot, which settle ties

    moment: int  # for which the block holds
    share: Array = field("f8", MAX_PLAYERS)  # the chance that a given good goes to a given post
    threat: Array = field("f8", MAX_PLAYERS, GOODS)  # demand lost to each post of a rival
    later_turns: float  # that it expects to have in this game, counting one more cycle at most
    wish: float  # lots for triggering the end
    shuns_links: bool  # none was worth its cost when it last drove

    demand: Array = field("f8", MAX_REGIONS, GOODS)  # expected after rivals' and planned sales
    best_demand: Array = field("f8", GOODS)
    sales: int  # planned for the coming trade round, from the best down
    sale_post: Array = field("i1", MAX_POSTS)  # the region of the post
    sale_region: Array = field("i1", MAX_POSTS)  # and of the hut
    sale_good: Array = field("i1", MAX_POSTS)
    sale_lots: Array = field("f8", MAX_POSTS)
    idle: Array = ints(MAX_REGIONS)  # posts with no planned sale
    idle_regions: Word = field("u8")  # a set
    idle_posts: int
    spare: Array = ints(GOODS)  # goods with no planned sale
    spare_goods: int

    coin: float  # lots that a Tugrik is worth
    forgone: Array = field("f8", GOODS)  # lots lost by using a good that it holds elsewhere
    good_worth: Array = field("f8", GOODS)  # of one more
    prospect: Array = field("f8", GOODS)  # worth of a post per lot, if the good must be fetched


def fill_odds(rules: Rules, bot: PlannerWeights) -> None:
    per_card = rules.triple_points / SUITS, rules.pair_points / 2, rules.single_points
    bot.card_points = max(per_card) or 1
    playable = (n for card, n in enumerate(rules.action_cards) if may(bot, PLAY_MONEY + card))
    bot.playable_cards = sum(playable) / max(rules.supply[CARDS], 1)
    for cycle_round in range(LONGEST_CYCLE - 1, -1, -1):
        chance = (DIE_FACES + 1 - roll_needed(rules, cycle_round)) / DIE_FACES
        bot.rounds_to_come[cycle_round] = chance * (1 + bot.rounds_to_come[cycle_round + 1])
