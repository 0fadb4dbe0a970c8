"""Verifier kinds for tasks with one answer."""
