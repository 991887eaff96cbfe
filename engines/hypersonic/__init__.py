"""Hypersonic: two to four seats lay bombs on a grid."""
