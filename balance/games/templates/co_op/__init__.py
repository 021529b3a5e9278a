"""A co-operative game: pick the orchard before the raven gets there. Its trees are in trees.csv.

The rules are those of Orchard (Obstgarten), by Anneliese Farkaschovsky.
"""

from balance.engine import Cooperative, Game, nothing_hidden, plain_pack

from . import rules
from .bots import BOTS
from .parts import Orchard, Rules, Trees

GAME = Game(
    name="co-op",
    title="Orchard",
    players=(1, 4),
    parameters=Orchard,
    pack=plain_pack(Rules),
    state=rules.State,
    endings=rules.ENDINGS,
    outcome=Cooperative(won_by=("harvest",)),
    move_kinds=rules.MOVE_KINDS,
    details={"pick": Trees},
    most_legal_moves=Trees.room,
    bench_games=50_000,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    redeal=nothing_hidden,
    bots=BOTS,
)
