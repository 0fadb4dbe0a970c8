"""Find rows that copy a benchmark, and measure what a model has memorised."""
