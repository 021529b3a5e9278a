"""A duel of unlike heroes with secret orders. Each row of heroes.csv is a role."""

from balance.engine import Game, Setup, nothing_hidden, plain_pack, read_components
from balance.errors import InputError

from . import rules
from .bots import BOTS
from .narration import DuelNarrator
from .parts import Duel, Heroes, Rules


def hero_names(parameters: Duel) -> tuple[str, ...]:
    return tuple(read_components(Heroes, parameters.heroes).rows)


ROLES = hero_names(Duel())


def pack(parameters: Duel, players: int) -> Setup:
    if hero_names(parameters) != ROLES:
        raise InputError(
            f"{parameters.heroes.name} must list {', '.join(ROLES)}. "
            "To change who the heroes are, edit the file in the game's own folder"
        )
    return plain_pack(Rules)(parameters, players)


GAME = Game(
    name="duel",
    title="Duel",
    players=(2, 2),
    roles=ROLES,
    parameters=Duel,
    pack=pack,
    read=hero_names,
    state=rules.State,
    endings=rules.ENDINGS,
    last_resorts=("time",),
    move_kinds=rules.ORDERS,
    most_legal_moves=len(rules.ORDERS),
    bench_games=20_000,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    narrator=DuelNarrator,
    redeal=nothing_hidden,  # only the orders are secret, and the engine hides those
    bots=BOTS,
)
