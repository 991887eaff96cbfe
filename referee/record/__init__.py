"""What is kept of a match, and how the rest is recomputed from it."""
