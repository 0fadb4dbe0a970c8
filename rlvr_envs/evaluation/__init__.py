"""Let a model play the envs."""
