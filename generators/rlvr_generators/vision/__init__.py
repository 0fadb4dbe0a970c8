"""Tasks that show a picture."""
