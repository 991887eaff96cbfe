"""A match to look at: printed, on the full screen, as a web page, or live during a run."""
