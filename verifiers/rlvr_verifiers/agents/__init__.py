"""Verifiers of tasks that are played through tools."""
