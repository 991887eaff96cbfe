"""Iterative-deepening search over moves and bombs, after Royale (4th in the contest)."""
