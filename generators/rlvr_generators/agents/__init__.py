"""Tasks that are played through tools."""
