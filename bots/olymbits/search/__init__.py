"""Beam search on medal odds, after Jeremy Sawicki's account of his contest entry."""
