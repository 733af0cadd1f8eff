"""Why an action is or is not legal, and what a move costs."""
