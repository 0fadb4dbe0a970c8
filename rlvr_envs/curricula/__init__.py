"""Mixtures of envs, and rules that choose their levels."""
