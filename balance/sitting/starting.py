"""Starting a sitting: from a study, from a game of a result folder, or from a saved game."""

import secrets
from contextlib import chdir, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path

from balance.engine.authoring.bots import Player
from balance.errors import InputError, located, unknown
from balance.experiments.models import with_models
from balance.experiments.skills import experts_for
from balance.learning.curriculum import was_trained_on
from balance.results import Results
from balance.runs import trial
from balance.runs.layout import has_our_manifest
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.replaying import stored_player
from balance.runs.store import Folder
from balance.sitting.saving import Request, SavedGame, new_file_for
from balance.sitting.session import IllegalMoveError, Lineup, Sitting
from balance.study import Study, load_study
from balance.words import counted

_DEALS = 1_000_000  # a game that nobody names is drawn among so many


@dataclass
class Started:
    """A sitting, and what it takes to start it again."""

    sitting: Sitting
    request: Request
    folder: Path
    file: Path | None = None  # where it is saved. A new game gets its name when it first is
    is_retry: bool = False  # it branches off a game that was played to its end

    def save(self) -> None:
        sitting = self.sitting
        file = self.file or new_file_for(sitting.lineup.game.name)
        SavedGame(
            saved_game_format=1,
            folder=str(self.folder),
            request=self.request,
            rules_key=sitting.lineup.rules_key,
            moves=list(sitting.position.moves),
            chosen=sitting.chosen,
            hinted=sorted(sitting.hinted),
            is_retry=self.is_retry,
        ).write(file)
        self.file = file


def start(
    request: Request, progress: Progress, move: int | None = None, in_round: int | None = None
) -> Started:
    """Deal the game, and bring it to a move or a round if one is given. Then call `play_on`.

    A saved game otherwise goes on where it stopped, and any other starts with its first move.
    """
    if move is not None and in_round is not None:
        raise InputError("give a move or a round to start from, but not both")
    is_saved, goes_back = request.source.endswith(".json"), (move, in_round) != (None, None)
    started = _resumed(request, progress) if is_saved else _dealt(request, progress)
    if goes_back:
        started.is_retry |= is_saved and started.sitting.position.is_over
        if not is_saved:
            started.sitting.follow(started.sitting.game_of_the_bots()[-1].moves)
        started.sitting.go_back(move, in_round)
        started.file = None  # the whole game stays in its own file
    return started


def _resumed(asked: Request, progress: Progress) -> Started:
    if asked.overrides or asked.variant or asked.game is not None:
        raise InputError("a saved game keeps its rules, its bots and its deal")
    file = Path(asked.source)
    saved = SavedGame.read(file)
    request = saved.request.model_copy(update={"seats": asked.seats or saved.request.seats})
    with located(str(file)):
        with chdir(saved.folder if Path(saved.folder).is_dir() else Path()):
            started = _dealt(request, progress)
        sitting = started.sitting
        is_same = sitting.lineup.rules_key == saved.rules_key
        with nullcontext() if is_same else suppress(IllegalMoveError):
            sitting.follow(saved.moves, saved.chosen)
    # Choices that were made under other rules say nothing of a person's skill under these.
    sitting.hinted = set(saved.hinted if is_same else sitting.chosen)
    if not is_same:
        progress.notice(
            f"Note: The rules or the code of {request.source} have changed since this game was "
            f"saved. It is played again under the new ones, for {len(sitting.position.moves)} of "
            f"its {counted(len(saved.moves), 'move')}, and {file} stays as it is."
        )
    started.file = file if request == saved.request and is_same else None
    started.is_retry = saved.is_retry
    return started


def _dealt(request: Request, progress: Progress) -> Started:
    is_stored = has_our_manifest(Path(request.source))
    if request.game is None:
        is_drawn = not is_stored and "seed" not in request.overrides
        request = request.model_copy(update={"game": secrets.randbelow(_DEALS) * is_drawn})
    if is_stored:
        lineup = _with_a_note_on_its_expert(_stored_lineup(request, progress), progress)
    else:
        study = load_study(request.source, {**request.overrides, "playtests": ""})
        lineup = lineup_in(study, request, progress)
    sitting = Sitting(lineup, partial(progress.compiling, f"the bots of {lineup.game.title}"))
    return Started(sitting, request, Path.cwd())


def _with_a_note_on_its_expert(lineup: Lineup, progress: Progress) -> Lineup:
    if lineup.expert and not was_trained_on(lineup.expert.model, lineup.game, lineup.setup.rules):
        progress.notice("Note: The expert was trained on other rules, so take its advice as rough.")
    return lineup


def lineup_in(study: Study, request: Request, progress: Progress) -> Lineup:
    """Seat the request's people among the bots of a study."""
    variant = request.variant or study.cells[0].variant
    if variant not in (variants := [cell.variant for cell in study.cells]):
        raise unknown("variant", variant, variants)
    if len(request.overrides.get("players", ())) > 1:
        raise InputError("name one player count")
    number = variants.index(variant)
    people = _people(request, study.cells[number].players)
    study = with_models(study, RunOptions(progress=progress))
    cell = study.cells[number]
    trial.try_plugins(replace(study, cells=(cell,)), progress)
    for notice in cell.setup.notices:
        progress.notice(f"Note: {notice}")
    bots, spec = list(cell.seatings[0]), study.source.spec()
    if spec.bots and not spec.fixed_seats:
        others = cycle(study.bots[name] for name in spec.bots)
        bots = [bot if seat in people else next(others) for seat, bot in enumerate(bots)]
    experts = [*(bot for bot in bots if bot.model), *experts_for(study), None]
    lineup = Lineup(study.game, cell.setup, people, bots, experts[0], study.seed, request.game or 0)
    return _with_a_note_on_its_expert(lineup, progress)


def _stored_lineup(request: Request, progress: Progress) -> Lineup:
    if others := request.overrides.keys() - {"players", "plugins"}:
        raise InputError(f"a stored game keeps its {min(others)}; to change that, play its study")
    store, counts = Folder.open(Path(request.source)), request.overrides.get("players", [None])
    plugins = request.overrides.get("plugins", ())
    replay = Results(store).replay(request.game, request.variant, counts[0], progress, plugins)
    game, manifest = replay.story.game, store.manifest
    players = {name: stored_player(store, game, name) for name in replay.bots}
    bots: list[Player] = [players[name] for name in replay.bots]
    seatings = manifest.matchups[manifest.cells[replay.cell].matchup].seatings
    people, address = _people(request, len(bots)), divmod(replay.game, len(seatings))
    return Lineup(game, replay.story.setup, people, bots, replay.expert, manifest.seed, *address)


def _people(request: Request, players: int) -> frozenset[int]:
    for seat in request.seats:
        if not 1 <= seat <= players:
            raise InputError(f"there is no seat {seat} in a game of {counted(players, 'player')}")
    return frozenset(seat - 1 for seat in request.seats or (1,))
