"""Questions about a moment of one game: who will win, and what to do."""
