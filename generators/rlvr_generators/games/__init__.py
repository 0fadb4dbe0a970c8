"""Multi-turn games."""
