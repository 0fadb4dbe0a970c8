"""Find a math answer in running text. Each search runs backwards, or over a bounded stretch."""
