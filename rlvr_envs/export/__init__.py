"""Build a dataset from a recipe, with any number of workers, and check it afterwards."""
