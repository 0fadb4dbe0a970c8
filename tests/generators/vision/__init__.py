"""Each solver works from the prompt and the pixels."""
