"""Plumbing with no knowledge of tasks: files, locks, the terminal and optional dependencies."""
