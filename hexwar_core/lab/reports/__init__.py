"""What a study's report says, on the terminal and on a page."""
