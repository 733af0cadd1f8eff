"""Studies of many games, and exact odds.

A study lists its arms in `experiments`, plays them with `runner`, analyses their rows in `stats`,
and puts the results into words in `reports`. `metrics` says what is measured in each game.
"""
