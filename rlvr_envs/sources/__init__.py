"""Choose envs and levels, and generate their problems."""
