"""Bots that can play any game. Importing this package offers them to every game."""

from balance.engine.authoring.bots import LEARNED, SEARCH
from balance.engine.authoring.contract import GENERAL_BOTS
from balance.engine.general_bots.learned import learned_strategy
from balance.engine.general_bots.search import search_strategy

GENERAL_BOTS[SEARCH] = search_strategy
GENERAL_BOTS[LEARNED] = learned_strategy
