"""Read problems from our files and from anyone else's."""
