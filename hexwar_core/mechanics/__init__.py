"""Rule pieces that many games share. Each is configured by data and policy, and works alone."""
