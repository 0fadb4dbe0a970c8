"""Players for the `sft` layout. Each call follows from the prompt and the earlier results, and comes with why."""
