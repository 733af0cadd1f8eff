"""Playing the games of a study, and storing them."""
