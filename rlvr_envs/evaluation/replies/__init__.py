"""Score a file of replies against stored problems."""
