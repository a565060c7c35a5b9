"""Compiled loops. They trust their arguments: the drivers check everything first."""
