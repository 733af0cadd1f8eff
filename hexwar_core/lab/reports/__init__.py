"""The result of each kind of study, and what its report says on the terminal and on a page."""
