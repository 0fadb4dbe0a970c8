"""The checkers of the logic family."""
