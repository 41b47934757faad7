"""`trunkline board`: a local page on which to click through a position or a game."""
