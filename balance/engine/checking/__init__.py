"""Checks that a game and its bots keep the contract, and that no gift hurts."""

from balance.engine.checking.checker import CheckingSimulator

__all__ = ["CheckingSimulator"]
