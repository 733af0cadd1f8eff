"""Hints for the default player."""
