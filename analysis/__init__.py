"""Questions about games, and their answers as tables, pictures and pages."""
