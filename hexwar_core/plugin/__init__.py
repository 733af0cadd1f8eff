"""What a plugin is made of: hooks, definitions, options, variants and the rule ledger."""
