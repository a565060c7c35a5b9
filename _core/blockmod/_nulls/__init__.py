"""Null models: random graphs that keep the degrees, and tests against them."""
