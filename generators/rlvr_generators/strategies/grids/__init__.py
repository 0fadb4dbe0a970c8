"""The cheap strategies of the grids family."""
