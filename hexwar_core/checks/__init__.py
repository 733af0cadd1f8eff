"""Finding faults in a game: the conformance suite, the map check and debugging."""
