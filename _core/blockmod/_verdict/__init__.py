"""Verdicts: whether a structure is more than chance, and what to call it."""
