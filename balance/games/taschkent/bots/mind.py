"""The planner's weights and working memory.

It reckons in lots. A lot is what one hut pays for a good that it lacks: a card, or its price.
"""

from balance.engine import Array, Bot, Mind, Record, field, ints, may, weight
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
    thrift: float = weight(1.25, "Lots that the price of one hut is worth", low=0, high=3)
    worry: float = weight(0.008, "How much dearer money is when it is poorest", low=0, high=1)
    contest: float = weight(0.871, "Demand lost to a sale by an earlier seat", low=0, high=2)
    late_contest: float = weight(0.22, "Demand lost to a sale by a later seat", low=0, high=2)
    stock: float = weight(0.32, "Share of its best sale that a spare good is worth", low=0, high=1)
    foresight: float = weight(
        1.0, "Share of its best sale that an idle post is worth", low=0, high=1
    )
    glut: float = weight(0.439, "How fast further spare goods or posts lose worth", low=0, high=3)
    post_appeal: float = weight(1.63, "Lots that a first post in hand is worth", low=0, high=3)
    post_thrift: float = weight(0.177, "Share of that worth charged for placing one", low=0, high=1)
    stone_appeal: float = weight(0.367, "Lots that the start stone adds to a sale", low=0, high=2)
    card_appeal: float = weight(1.07, "Lots that an action card is worth", low=0, high=3)
    card_patience: float = weight(0.252, "Lots below which it saves an action card", low=0, high=3)
    hut_appeal: float = weight(0.376, "Lots that a new hut brings later on", low=-2, high=3)
    hut_patience: float = weight(0.373, "Lots that its own hut is worth unbuilt", low=0, high=4)
    envy: float = weight(0.374, "Lots that a hut loses for each rival post there", low=0, high=2)
    link_appeal: float = weight(0.735, "Trust in the gain from a trade link", low=0, high=3)
    link_envy: float = weight(0.431, "Lots that a link loses for each rival post", low=0, high=3)
    keep_appeal: float = weight(
        4.51, "Lots that saving the action for a post is worth", low=-2, high=8
    )
    patience: float = weight(
        0.355, "Share of the best demand that it holds out for", low=0, high=1.5
    )
    pace: float = weight(0.55, "Takings from one supply that it expects per turn", low=0, high=2)
    haste: float = weight(0.955, "Lots for ending the game when ahead", low=0, high=20)
    caution: float = weight(0.177, "Lots against ending the game when behind", low=0, high=20)
    appetite: float = weight(1.38, "How much it prefers cards at equal chances", low=0.1, high=4)
    cushion: float = weight(
        5.29, "Tugrik that it wants over its rivals until the last trade", low=-20, high=40
    )
    reserve: float = weight(4.86, "Tugrik that it wants for the next cycle", low=0, high=20)
    doubt: float = weight(0.793, "Lots by which later cycles may turn the race", low=0.1, high=15)
    sale_doubt: float = weight(0.06, "Further doubt for each lot yet to be sold", low=0, high=2)
    card_doubt: float = weight(3.32, "Cards by which the scores may yet turn", low=0.1, high=15)
    rival_cash: float = weight(1.01, "Share of rivals' sales seen as money", low=0, high=1.5)
    own_cash: float = weight(
        0.917, "Share of its later sales it counts on as money", low=0, high=1.5
    )
    post_patience: float = weight(
        0.715, "Lots that it adds for the post that stays", low=-2, high=3
    )
    spite: float = weight(0.175, "Worth of a lot that its sale takes from a rival", low=0, high=1)
    conversion: float = weight(0.395, "Share of spare money that turns into cards", low=0, high=1.5)
    hoard: float = weight(
        0.671, "Lots of later money that it sees in an unsold good", low=0, high=3
    )
    last_cash: float = weight(1.01, "Share of the last sales seen as money", low=0, high=1.5)
    last_doubt: float = weight(2.1, "The same as card_doubt, in the last trade", low=0.1, high=15)
    eagerness: float = weight(0.318, "Premium on a good for an idle post", low=-1, high=1)
    stone_contest: float = weight(0.414, "Lots that the stone adds per rival post", low=0, high=2)
    hut_timing: float = weight(0.345, "Lots that a hut loses if trade is far off", low=-1, high=3)
    readiness: float = weight(1.97, "Lots that it sees in a good with a post", low=0, high=5)

    trade_chance: Array = field("f8", LONGEST_CYCLE + 1)  # that trade follows a round
    rounds_to_come: Array = field("f8", LONGEST_CYCLE + 1)  # in a cycle, on average, after a round
    card_points: float  # of a trade card in the best sort of set
    playable_cards: float  # the share of the action cards that it is not banned from


class Forecast(Record):
    """The table as a trade round is expected to leave it."""

    demand: Array = field("i2", MAX_REGIONS, GOODS)
    goods: Array = field("i2", MAX_PLAYERS, GOODS)
    posts: Array = ints(MAX_PLAYERS)  # yet to sell in the region whose turn it is
    lots: Array = ints(MAX_PLAYERS)  # sold
    gain: float  # its own lots, less what those goods and posts were worth unsold


class PlannerMind(Mind):
    """The first block lasts for the game, the next for a turn, and the rest for one decision."""

    has_taste: bool
    taste: Array = field("f8", MAX_REGIONS, GOODS)  # trifles drawn by lot, which settle ties
    lot: Array = field("f8", MAX_REGIONS)  # its liking for each region or field

    moment: int  # for which the block holds
    poorest: int  # the money of the poorest rival
    closing: float  # the chance that trade follows this round
    ready: Array = ints(MAX_PLAYERS)  # goods for which a seat has posts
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

    markets: Array = field("u8", MAX_PLAYERS)  # sets of regions where a seat may yet sell
    unsold: Array = field("f8", GOODS)  # lots that a good and its post are worth next time
    ahead: Forecast = field(Forecast)
    means: Array = field("f8", MAX_PLAYERS)  # the money that a seat can reach
    coming: Array = ints(MAX_PLAYERS)  # lots that it will sell after this sale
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
    bot.trade_chance[LONGEST_CYCLE] = 1
    for cycle_round in range(LONGEST_CYCLE - 1, -1, -1):
        chance = (DIE_FACES + 1 - roll_needed(rules, cycle_round)) / DIE_FACES
        bot.trade_chance[cycle_round] = 1 - chance
        bot.rounds_to_come[cycle_round] = chance * (1 + bot.rounds_to_come[cycle_round + 1])
