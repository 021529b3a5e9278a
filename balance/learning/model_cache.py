"""Where models are kept: beside a built-in game, and in the cache."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from balance.engine import Game
from balance.engine.authoring.description import BaseGame
from balance.engine.compiler.cache import cache_folder
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError
from balance.games import find_game, folder_of, is_game, package_of
from balance.learning.network.model import Model
from balance.learning.network.model_file import model_bytes, read_model
from balance.learning.progress import TrainingProgress
from balance.system.disk import write_atomically

SHIPPED = "models"  # the folder of a built-in game's models
KEPT_TRAININGS = 64  # the least recently used ones beyond these are removed


def shipped_folder(game: BaseGame) -> Path:
    return folder_of(package_of(game.name)) / SHIPPED


def shipped_models(game: BaseGame) -> list[Model]:
    """Return a game's shipped models, one for each seed that they were trained from.

    A copy of a game has none.
    """
    if not isinstance(game, Game) or not is_game(game.name):
        return []
    if game.apply is not find_game(game.name).apply:
        return []
    files = sorted(shipped_folder(game).glob("*.npz"))
    return [read_model(file.read_bytes(), game) for file in files]


def _trainings() -> Path:
    return cache_folder().parent / "models"


def _prefix(game: BaseGame) -> str:
    return digest(game.name.encode())[:8]


def has_trainings(game: BaseGame) -> bool:
    """Return whether the cache may hold a model of this game.

    That is far quicker than looking one up.
    """
    with suppress(OSError):
        return any(_trainings().glob(f"{_prefix(game)}-*/*.npz"))
    return False


class ModelCache:
    """The cached models of one training. Where that cannot be written, nothing is kept."""

    def __init__(self, game: BaseGame, key: str) -> None:
        self._game, self._folder = game, _trainings() / f"{_prefix(game)}-{key}"

    def get(self, name: str) -> Model | None:
        """Return a cached model, or None. A damaged one counts as missing."""
        with suppress(OSError, InputError):
            model = read_model((self._folder / f"{name}.npz").read_bytes(), self._game)
            with suppress(OSError):
                self._folder.touch()
            return model
        return None

    def put(self, name: str, model: Model) -> None:
        with suppress(OSError, InputError):
            write_atomically(self._folder / f"{name}.npz", model_bytes(model))

    def keep_only(self, *names: str) -> None:
        for file in self._folder.glob("*.npz"):
            with suppress(OSError):
                if file.stem not in names:
                    file.unlink()

    @contextmanager
    def held(self, progress: TrainingProgress) -> Iterator[None]:
        """Lock this training, so that two runs which need the same model train it once."""
        lock = FileLock(self._folder.with_suffix(".lock"))
        with ExitStack() as stack:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(lock.acquire(timeout=0))
                except Timeout:
                    progress.notice("Another balance process trains this model. Waiting for it.")
                    stack.enter_context(lock.acquire())
                self._prune()
            yield

    def _prune(self) -> None:
        others = [path for path in self._folder.parent.iterdir() if path.is_dir()]
        for folder in sorted(others, key=lambda path: path.stat().st_mtime)[:-KEPT_TRAININGS]:
            with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=0):
                shutil.rmtree(folder)
