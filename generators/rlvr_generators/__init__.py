"""Procedural generators: one module per task, in a folder per family."""
