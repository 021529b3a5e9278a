"""The sets of deals that must not overlap with a study's own, nor with each other."""

from enum import Enum


class Deals(Enum):
    """Each purpose changes the study's seed in its own way, and so gets deals of its own."""

    COMPONENTS = 0xCA4D5
    OTHER_PLAYERS = 0x9A2E1
    PRICE_SEARCH = 0x5EA2C4
    REMEDY_SEARCH = 0x1E7E25
    TRAINING = 0x7EAC4
    CONTESTS = 0xC0DE  # the contests between a training's checkpoints
    # The best of many looks better than it is, so each of these confirms it on other deals.
    CONFIRM_VARIANT = 0xC0FF1A
    CONFIRM_TUNING = 0x5DEECE66D
    CONFIRM_PRICES = 0xF4E54
    CONFIRM_PAIRS = 0xFA125

    def seed(self, of_the_study: int) -> int:
        return of_the_study ^ self.value
