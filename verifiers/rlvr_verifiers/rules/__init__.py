"""Checkers of particular tasks. Each has the family, the module name and the name of its task."""
