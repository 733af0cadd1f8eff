"""One game between bots or people: its set-up, and playing it."""
