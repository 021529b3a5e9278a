"""Users' own games and bots, each in one Python file."""

from balance.plugins.faults import blamed_on_plugins
from balance.plugins.loading import added_bots, game_with, games_of

__all__ = ["added_bots", "blamed_on_plugins", "game_with", "games_of"]
