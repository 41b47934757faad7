"""Playing many games: what to play, who plays it, and where the rows are kept."""
