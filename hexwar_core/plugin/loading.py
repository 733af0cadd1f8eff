"""Moved to `hexwar_core.loader.loading`. Delete this file once nothing imports it."""

from hexwar_core.loader.loading import load as load
