"""The stochastic block model: its score, its search, its hierarchy and its uncertainty."""
