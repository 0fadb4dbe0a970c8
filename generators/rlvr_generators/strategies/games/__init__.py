"""The cheap strategies of the games family."""
