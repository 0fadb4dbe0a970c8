"""Tasks about programs, queries and circuits."""
