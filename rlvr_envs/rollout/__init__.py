"""Let a model play episodes: the loop, the policies, chat formats and engines."""
