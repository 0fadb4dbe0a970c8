"""Tasks on words, brackets, tables and long texts."""
