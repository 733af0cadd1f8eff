"""Exports `View`, which is defined beside `State`."""

from hexwar_core.engine.state import View

__all__ = ["View"]
