"""The cheap strategies of the math family."""
