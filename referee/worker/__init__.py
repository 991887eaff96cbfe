"""Plays one match at a time. Nothing here imports sqlmodel, scipy, numpy or rich."""
