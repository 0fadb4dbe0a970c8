"""Each solver counts by brute force, or hands the problem to SymPy."""
