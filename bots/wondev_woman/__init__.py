"""Shipped bots for Wondev Woman."""
