"""Shipped Olymbits bots."""
