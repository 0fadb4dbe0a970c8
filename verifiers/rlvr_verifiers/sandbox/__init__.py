"""Run untrusted code in warm, confined workers."""
