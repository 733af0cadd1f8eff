"""Game records: their format, and writing, reading, verifying and resuming them."""
