"""Users' own games and bots, each in a Python file or in a folder."""

from balance.plugins.faults import blamed_on_plugins
from balance.plugins.loading import added_bots, files_read_by, game_with, games_of, plugins_behind

__all__ = [
    "added_bots",
    "blamed_on_plugins",
    "files_read_by",
    "game_with",
    "games_of",
    "plugins_behind",
]
