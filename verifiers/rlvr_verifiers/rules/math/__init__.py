"""The checkers of the math family."""
