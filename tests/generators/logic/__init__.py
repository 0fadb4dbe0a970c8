"""Each solver reads the sentences back, and applies them or tries every case."""
