"""The cheap strategies of the vision family."""
