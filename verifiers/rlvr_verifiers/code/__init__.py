"""Verifiers that run code, always in the sandbox."""
