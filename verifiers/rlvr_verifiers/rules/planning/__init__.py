"""The checkers of the planning family."""
