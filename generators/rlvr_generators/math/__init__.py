"""Arithmetic and number tasks."""
