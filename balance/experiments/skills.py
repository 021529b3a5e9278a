"""Playing cells again with other skills: casual, regular and expert players, and a mixed table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.engine.authoring.bots import LEARNED, SEARCH, Player
from balance.engine.authoring.description import CHOICES
from balance.learning.bot import looks_ahead
from balance.learning.curriculum import self_play, was_trained_on
from balance.learning.model_cache import has_trainings, shipped_models
from balance.learning.network.model import Model
from balance.learning.teaching import finished_model
from balance.study import Cell, Study
from balance.study.designs import line_up
from balance.study.lineups import seatings
from balance.study.skills import CASUAL, EXPERT, MISTAKES, MIXED, REGULAR, SKILL

Seatings = tuple[tuple[Player, ...], ...]

_SEEDS = (1, 2, 3)  # of the trainings that are looked for in the cache
_MOST_SEATINGS = 12  # of the mixed table in all its orders. More would leave it too few deals
_SHARE_OF_THE_GAMES = 1 / 10  # of a cell's own games, for each other skill
_FEWEST_GAMES, _MOST_GAMES = 400, 20_000
_MOST_GAMES_LOOKING_AHEAD = 2_000


def games_for_a_skill(study: Study, own_games: int) -> int:
    usual = min(max(round(_SHARE_OF_THE_GAMES * own_games), _FEWEST_GAMES), _MOST_GAMES)
    return study.panel_games or min(usual, own_games)


def with_skills(study: Study, experts: Sequence[Player], games: int) -> Study:
    """Add a cell for each other skill to each of the study's cells, with at most so many games."""
    added = [
        replace(
            cell,
            variant=f"{cell.variant}: {skill}",
            seatings=tables,
            purpose={"kind": SKILL, "parent": number, "detail": skill, **about},
            games=_games_for(study, tables, games),
        )
        for number, cell in enumerate(study.cells)
        for skill, tables, about in _other_skills(study, cell, experts)
    ]
    return replace(study, cells=(*study.cells, *added))


def _games_for(study: Study, tables: Seatings, games: int) -> int:
    """A table at which a bot looks ahead is slow, so it plays fewer games unless the study asks."""
    is_slow = any(looks_ahead(bot, len(seating)) for seating in tables for bot in seating)
    return min(games, _MOST_GAMES_LOOKING_AHEAD) if is_slow and not study.panel_games else games


def experts_for(study: Study) -> list[Player]:
    """Return a learned bot for each seed: trained for this study if it was, or else shipped."""
    game = study.game
    if LEARNED in game.own_strategies:
        return []
    models: dict[int, Model] = {model.training.seed: model for model in shipped_models(game)}
    rules = [cell.setup.rules for cell in study.cells if cell.purpose is None]
    if has_trainings(game):
        trained = {s: finished_model(self_play(game, rules, study.learn, s)) for s in _SEEDS}
        models = {seed: model for seed, model in trained.items() if model} or models
    return [
        replace(game.player(LEARNED, f"{EXPERT} {seed}"), model=model)
        for seed, model in sorted(models.items())
    ]


def _other_skills(
    study: Study, cell: Cell, experts: Sequence[Player]
) -> Iterator[tuple[str, Seatings, dict[str, object]]]:
    """Give each skill that the study's own bots lack, with its seatings and what they are."""
    own, game = line_up(study), study.game
    if game.lacks(CHOICES):
        return
    if not any(bot.strategy.policy and bot.weights["noise"] < 1 for bot in own):
        return  # a study of random play asks about the rules alone
    is_expert = all(bot.model or bot.strategy.name == SEARCH for bot in own)
    tables = {EXPERT if is_expert else REGULAR: cell.seatings}
    others: dict[str, Seatings] = {}
    default = game.player(game.default_bot, REGULAR)
    if is_expert and default.strategy.policy:
        others[REGULAR] = ((default,) * cell.players,)
    if experts and not is_expert:
        others[EXPERT] = tuple((bot,) * cell.players for bot in experts)
    tables |= others
    usual = tables.get(REGULAR) or tables[EXPERT]
    if all(bot.strategy.name != SEARCH for bot in usual[0]):  # it is too slow for more games
        others[CASUAL] = tables[CASUAL] = _with_mistakes(usual)
    for skill, seated in others.items():
        is_stand_in = skill == EXPERT and not all(
            was_trained_on(bot.model, game, cell.setup.rules) for bot in experts
        )
        yield skill, seated, {"is_stand_in": is_stand_in}
    firsts = {s: tables[s][0][0] for s in (CASUAL, REGULAR, EXPERT) if s in tables}
    firsts = {skill: bot for skill, bot in firsts.items() if bot.strategy.name != SEARCH}
    if cell.players > 1 and len(firsts) > 1:
        mixed = tuple(
            tuple(firsts[s] for s in order)
            for order in seatings(list(firsts), cell.players, most=_MOST_SEATINGS)
        )
        yield MIXED, mixed, {"skills": tuple(firsts), "bots": [b.name for b in firsts.values()]}


def _with_mistakes(tables: Seatings) -> Seatings:
    bots = {bot.name: bot for seating in tables for bot in seating}
    careless = {
        name: replace(
            bot,
            name=f"{name} with mistakes",
            weights={**bot.weights, "noise": min(1, bot.weights["noise"] + MISTAKES)},
        )
        for name, bot in bots.items()
    }
    return tuple(tuple(careless[bot.name] for bot in seating) for seating in tables)
