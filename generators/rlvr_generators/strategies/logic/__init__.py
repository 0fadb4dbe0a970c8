"""The cheap strategies of the logic family."""
