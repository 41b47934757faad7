"""Games in the format of 18xx.games."""
