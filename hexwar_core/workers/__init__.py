"""Running many games on other processes."""
