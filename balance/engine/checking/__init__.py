"""Checks that a game and its bots keep the contract."""

from balance.engine.checking.checker import CheckingSimulator

__all__ = ["CheckingSimulator"]
