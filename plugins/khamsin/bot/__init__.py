"""The heuristic bot. It works from its side's view alone."""

from khamsin.bot.player import KhamsinBot

__all__ = ["KhamsinBot"]
