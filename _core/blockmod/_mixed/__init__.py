"""Mixed membership: the general stochastic blockmodel."""
