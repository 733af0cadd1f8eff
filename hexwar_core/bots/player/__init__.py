"""The default player, which learns how to play by asking the loaded rules."""
