"""A Monte Carlo toolkit for balancing board games.

    results = balance.run("configs/seats.toml", players=3, games=10_000)
    results = balance.load("reports/seats")

The names are imported on first use, so that `balance --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from balance.errors import InputError
from balance.questions import by_verb
from balance.version import __version__ as __version__

if TYPE_CHECKING:
    from balance.api import bench as bench
    from balance.api import combine as combine
    from balance.api import compare as compare
    from balance.api import load as load
    from balance.api import run as run
    from balance.plain.authoring import Sheet as Sheet
    from balance.plain.authoring import game as game
    from balance.plain.authoring import rule as rule
    from balance.plain.failures import debug as debug
    from balance.results import Results as Results


__all__ = ["InputError", "__version__", "bench", "combine", "compare", "load"]
_ELSEWHERE = {"Results": "balance.results", "debug": "balance.plain.failures"}
_ELSEWHERE |= dict.fromkeys(("game", "rule", "Sheet"), "balance.plain.authoring")
__all__ += [*_ELSEWHERE]
__all__ += by_verb()  # a function for each question


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'balance' has no attribute '{name}'")
    return getattr(import_module(_ELSEWHERE.get(name, "balance.api")), name)


def __dir__() -> list[str]:
    return __all__
