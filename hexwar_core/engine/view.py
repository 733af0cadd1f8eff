"""Exports `View`."""

from hexwar_core.engine.knowledge import View

__all__ = ["View"]
