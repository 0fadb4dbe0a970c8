"""Changes to a repository, judged by its hidden tests."""
