"""Cheap ways to answer without the skill. The audit plays them, and each must lose."""
