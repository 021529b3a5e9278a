"""The planner's weights and working memory.

It reckons in lots. A lot is what one hut pays for a good that it lacks: a card, or its price.
"""

from balance.engine import Array, Bot, Mind, field, ints, may, weight
from balance.engine.bits import Word
from balance.games.taschkent.records import (
    CARDS,
    DIE_FACES,
    FIELDS,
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
    whimsy: float = weight(
        0.15, "Lots by which its likings vary by game", low=0, high=3, tuned=False
    )
    thrift: float = weight(1.08, "Lots that the price of one hut is worth", low=0, high=3)
    worry: float = weight(0.299, "How much dearer money is when it is poorest", low=0, high=1)
    contest: float = weight(0.586, "Demand lost to a sale by an earlier seat", low=0, high=2)
    late_contest: float = weight(0.621, "Demand lost to a sale by a later seat", low=0, high=2)
    stock: float = weight(0.308, "Share of its best sale that a spare good is worth", low=0, high=1)
    foresight: float = weight(
        0.416, "Share of its best sale that an idle post is worth", low=0, high=1
    )
    glut: float = weight(0.392, "How fast further spare goods or posts lose worth", low=0, high=3)
    post_appeal: float = weight(0.943, "Lots that a first post in hand is worth", low=0, high=3)
    post_thrift: float = weight(0.285, "Share of that worth charged for placing one", low=0, high=1)
    stone_appeal: float = weight(0.516, "Lots that the start stone adds to a sale", low=0, high=2)
    card_appeal: float = weight(0.549, "Lots that an action card is worth", low=0, high=3)
    card_patience: float = weight(0.195, "Lots below which it saves an action card", low=0, high=3)
    hut_appeal: float = weight(-0.0212, "Lots that a new hut brings later on", low=-2, high=3)
    hut_patience: float = weight(0.213, "Lots that its own hut is worth unbuilt", low=0, high=4)
    envy: float = weight(0.278, "Lots that a hut loses for each rival post there", low=0, high=2)
    link_appeal: float = weight(0.536, "Trust in the gain from a trade link", low=0, high=3)
    link_envy: float = weight(0.299, "Lots that a link loses for each rival post", low=0, high=3)
    keep_appeal: float = weight(
        2.16, "Lots that saving the action for a post is worth", low=-2, high=4
    )
    patience: float = weight(
        0.342, "Share of the best demand that it holds out for", low=0, high=1.5
    )
    pace: float = weight(0.423, "Takings from one supply that it expects per turn", low=0, high=2)
    haste: float = weight(0.88, "Lots for ending the game when ahead", low=0, high=20)
    caution: float = weight(0.345, "Lots against ending the game when behind", low=0, high=20)
    appetite: float = weight(0.957, "How much it prefers cards at equal chances", low=0.1, high=4)
    cushion: float = weight(0.855, "Tugrik that it wants to have over its rivals", low=-20, high=40)
    reserve: float = weight(2.56, "Tugrik that it wants for the next cycle", low=0, high=20)
    doubt: float = weight(1.77, "Lots by which later cycles may turn the race", low=0.1, high=15)
    sale_doubt: float = weight(0.413, "Further doubt for each lot yet to be sold", low=0, high=2)
    card_doubt: float = weight(3.49, "Cards by which the scores may yet turn", low=0.1, high=15)
    rival_cash: float = weight(0.789, "Share of sales that rivals take as money", low=0, high=1.5)
    own_cash: float = weight(
        0.668, "Share of its later sales it counts on as money", low=0, high=1.5
    )

    rounds_to_come: Array = field("f8", LONGEST_CYCLE + 1)  # in a cycle, on average, after a round
    card_points: float  # of a trade card in the best sort of set
    playable_cards: float  # the share of the action cards that it is not banned from


class PlannerMind(Mind):
    """The first block lasts for the game, the next for a turn, and the rest for one decision."""

    has_taste: bool
    taste: Array = field("f8", MAX_REGIONS, GOODS)  # trifles drawn by lot, which settle ties
    lot: Array = field("f8", MAX_REGIONS)  # its liking for each region or field

    moment: int  # for which the block holds
    poorest: int  # the money of the poorest rival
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

    odds_out: Array = field("f8", MAX_PLAYERS)  # that a rival ends up poorest
    coin: float  # lots that a Tugrik is worth
    forgone: Array = field("f8", GOODS)  # lots lost by using a good that it holds elsewhere
    good_worth: Array = field("f8", GOODS)  # of one more
    end_worth: Array = field("f8", FIELDS)  # of bringing the end nearer there
    field_worth: Array = field("f8", FIELDS)
    prospect: Array = field("f8", GOODS)  # worth of a post per lot, if the good must be fetched


def fill_odds(rules: Rules, bot: PlannerWeights) -> None:
    per_card = rules.triple_points / SUITS, rules.pair_points / 2, rules.single_points
    bot.card_points = max(per_card) or 1
    playable = (n for card, n in enumerate(rules.action_cards) if may(bot, PLAY_MONEY + card))
    bot.playable_cards = sum(playable) / max(rules.supply[CARDS], 1)
    for cycle_round in range(LONGEST_CYCLE - 1, -1, -1):
        chance = (DIE_FACES + 1 - roll_needed(rules, cycle_round)) / DIE_FACES
        bot.rounds_to_come[cycle_round] = chance * (1 + bot.rounds_to_come[cycle_round + 1])
