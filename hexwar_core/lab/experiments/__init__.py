"""One module for each kind of study. It lists the arms to play, and has their rows analysed."""
