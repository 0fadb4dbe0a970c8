"""The checkers of the language family."""
