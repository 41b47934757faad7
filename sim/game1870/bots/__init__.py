"""The bots. They run compiled, and judge from the board, never by name."""
