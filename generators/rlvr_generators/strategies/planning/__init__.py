"""The cheap strategies of the planning family."""
