"""Shipped Hypersonic bots."""
