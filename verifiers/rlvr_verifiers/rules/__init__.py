"""Rule checkers for particular puzzles."""
