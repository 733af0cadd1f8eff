"""Results tables, chit cups, dice pools and percentile rolls."""
