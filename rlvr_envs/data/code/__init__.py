"""Read datasets whose answers are code."""
