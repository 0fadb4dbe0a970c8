"""Each player works through the tools, and sees only the prompt and their results."""
