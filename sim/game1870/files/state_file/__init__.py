"""The state file: a position with players, shares, cash and prices, and the point of the turn."""
