"""Reading and validating maps, counters, tables, scenarios and records."""
