"""The checkers of the vision family."""
