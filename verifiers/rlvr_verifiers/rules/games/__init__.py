"""The checkers of the games family."""
