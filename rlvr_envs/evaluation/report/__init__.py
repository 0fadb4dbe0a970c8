"""One self-contained HTML page from evaluations and training runs."""
