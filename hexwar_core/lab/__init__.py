"""Playing games, one or many: records, batches, statistics and conformance."""
