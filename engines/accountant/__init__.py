"""The Accountant: one seat shoots enemies before they take the data points."""
