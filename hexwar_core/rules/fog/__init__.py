"""Ways of hiding units from the enemy."""
