"""Worlds: what answers each action of a multi-turn env."""
