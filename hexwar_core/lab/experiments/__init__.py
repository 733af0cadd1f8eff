"""One module for each kind of study: the set-ups that it plays, and its analysis."""
