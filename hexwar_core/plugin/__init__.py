"""Hook specifications, the registry, options and variants, and the rule ledger."""
