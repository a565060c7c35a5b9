"""NODF and the test of nestedness."""
