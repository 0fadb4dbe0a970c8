"""What runs in a worker and its jobs. It is imported alone, so it may use only itself and the standard library."""
