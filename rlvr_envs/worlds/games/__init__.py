"""The worlds of the games, which are played by moves."""
