"""The worlds of the agent envs, which are played through tools."""
