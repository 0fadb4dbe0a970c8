"""Each solver searches blindly, or tries everything."""
