"""Moved to `hexwar_core.loader.registry`. Delete this file once nothing imports it."""

from hexwar_core.loader.registry import Registry as Registry
