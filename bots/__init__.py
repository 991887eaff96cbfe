"""Shipped opponents and starter files, a folder per game."""
