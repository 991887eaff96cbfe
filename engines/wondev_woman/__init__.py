"""Wondev Woman: two seats climb and build on a small grid."""
