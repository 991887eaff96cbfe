"""The SQLite database. Stored matches are the truth; all results derive from them."""
