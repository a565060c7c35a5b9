"""The search for groups that show a block pattern."""
