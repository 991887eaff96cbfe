"""A report on the terminal, as CSV and as an HTML page."""
