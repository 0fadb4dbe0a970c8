"""The memory plan: from a model's config, a run's settings and the GPUs, to settings that fit."""
