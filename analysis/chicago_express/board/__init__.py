"""Chicago Express on the board page."""
