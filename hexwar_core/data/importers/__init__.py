"""Maps made in other programs, as hexwar's own map files."""
