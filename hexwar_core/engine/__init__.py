"""The engine: the sequence of play, rules, decisions, chance, events, states and views.

Five classes have similar names, and differ in who uses them:

- `Game` (in `plugin/game.py`, on `Ruleset`) is a loaded game: its board, counters and rules. It
  never changes, and any number of states share it.
- `Position` is the data that changes in play: places, steps, markers and variables. It has no
  rules, and is private to the core.
- `Situation` puts a `Game` and a `Position` together, and answers questions about them.
- `Play` is a `Situation` that can also change the position, and await decisions and dice. Every
  rule receives one, as `game`.
- `State` is what a program drives: a `Play` that is paused at a decision, with `apply`, `undo`
  and `clone`. A `View` is one side's knowledge of it.
"""
