"""Planning and graph tasks."""
