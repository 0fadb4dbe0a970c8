"""The cheap strategies of the language family."""
