"""The heuristic bot. It works from its side's view alone."""

from .player import KhamsinBot

__all__ = ["KhamsinBot"]
