"""Finding a game by its name or path, and loading it with the installed add-ons."""
