"""Each solver writes its code from the prompt, and by other means than the generator's."""
