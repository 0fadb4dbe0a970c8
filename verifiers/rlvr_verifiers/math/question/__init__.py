"""Judge an answer of the right value against what its question asks."""
