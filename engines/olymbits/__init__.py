"""Olymbits: three seats play four mini-games at once, with one key a turn."""
