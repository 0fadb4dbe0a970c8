"""Gated rewards: step credit that is paid only if the outcome is good enough."""
