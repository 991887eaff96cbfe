"""Shipped bots and starters for The Accountant."""
