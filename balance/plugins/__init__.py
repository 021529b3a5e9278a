"""Users' own games and bots, each in a Python file or in a folder."""

from balance.plugins.faults import blamed_on_plugins
from balance.plugins.loading import added_bots, fingerprint, game_with, games_of

__all__ = ["added_bots", "blamed_on_plugins", "fingerprint", "game_with", "games_of"]
