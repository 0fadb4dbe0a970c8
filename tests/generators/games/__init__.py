"""Each player sees the observations and nothing else."""
