"""Questions about one game: `run`, `show`, `play`, `new`, `history` and `review`."""
