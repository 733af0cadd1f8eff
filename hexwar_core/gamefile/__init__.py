"""Classic hex wargames from data alone: the stock phases, their bot and the game file."""
