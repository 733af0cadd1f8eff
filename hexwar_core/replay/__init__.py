"""The replay page, which is made from a record alone."""
