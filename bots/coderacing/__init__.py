"""Shipped CodeRacing bots."""
