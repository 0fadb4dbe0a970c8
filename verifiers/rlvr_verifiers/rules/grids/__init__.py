"""The checkers of the grids family."""
