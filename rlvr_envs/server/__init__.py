"""`rlvr serve`: batches scored over HTTP, and episodes over a WebSocket."""
