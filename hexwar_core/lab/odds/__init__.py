"""Exact odds, from the code that plays the game."""
