"""Play one problem turn by turn, and score replies to it."""
