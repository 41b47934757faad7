"""1870 on the board page."""
